"""How a whole log changes over time: trends, and how well any two periods can be told apart."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations

import numpy as np
import polars as pl

from ...amounts import case_amounts, case_currencies, currencies_in_use
from ...arrays import Floats
from ...comparison.comparison import Comparison
from ...comparison.groups import group_at
from ...errors import InputError
from ...features.encoding import encode_cases
from ...formatting import day
from ...log import EventLog
from ...memo import per_log
from ...periods import case_days, is_far_off
from .activity import EVERY, Unit, periods_of, unit_for
from .entities import NEEDS_TIMES

FEWEST_CASES, MOST_CASES = 30, 600  # of a period, for the classifier
CLEARLY_APART = 0.7
_MOST_PERIODS, _MOST_TREND_PERIODS = 18, 60
_FEWEST_FOR_A_MEDIAN = 5
_MOST_CURRENCIES = 3
_TREND_CHANCE = 0.01


@dataclass(frozen=True, eq=False)
class PeriodMatrix:
    log: EventLog
    unit: Unit
    periods: tuple[date, ...]  # first days
    auc: Floats  # periods by periods: 0.5 is alike and 1 wholly apart
    too_small: int  # periods left out

    @property
    def names(self) -> list[str]:
        return [period_name(period, self.unit) for period in self.periods]

    @property
    def sharpest_turn(self) -> int:
        """The place of the period that differs most from the next."""
        return int(np.argmax(np.diagonal(self.auc, 1)))

    def comparison(self, first: int, second: int) -> Comparison:
        """What changed between the periods at these places, over all their cases."""
        starts = _case_periods(self.log, self.unit)
        one, other = (
            group_at(self.log, (starts == self.periods[at]).arg_true().to_numpy(), self.names[at])
            for at in (first, second)
        )
        return Comparison(self.log, (one, other))


def period_name(period: date, unit: Unit) -> str:
    return {
        "day": day(period),
        "week": f"Week of {day(period)}",
        "month": f"{period:%b %Y}",
        "quarter": f"Q{(period.month + 2) // 3} {period.year}",
        "year": str(period.year),
    }[unit]


@per_log
def period_matrix(log: EventLog, seed: int = 0) -> PeriodMatrix:
    """One forest learns each case's period. Each case is judged by a forest that never saw it."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    unit = unit_for(_case_periods(log, "day"), most=_MOST_PERIODS)
    table = _case_periods(log, unit).to_frame().with_row_index("case").drop_nulls()
    large = table.filter(pl.len().over("period") >= FEWEST_CASES)
    periods = large["period"].unique().sort()
    if len(periods) < 2:
        raise InputError(
            f"Comparing periods takes two {unit}s with at least {FEWEST_CASES} cases each. "
            "Remove a filter, or load a longer log."
        )
    sample = large[np.random.default_rng(seed).permutation(large.height)]
    sample = sample.filter(pl.int_range(pl.len()).over("period") < MOST_CASES).sort("case")
    period = sample["period"].rank("dense").to_numpy().astype(int) - 1
    encoding = encode_cases(log.keep_cases(np.isin(np.arange(log.n_cases), sample["case"])))
    # That one day is a Sunday is no change.
    counts = [unit != "day" or "weekend" not in each.kind for each in encoding.features]
    auc = np.full((len(periods), len(periods)), 0.5)
    if any(counts):
        blanks = np.full(len(encoding.features), -1.0)
        chances = 1e-3 + cross_val_predict(
            RandomForestClassifier(40, min_samples_leaf=5, random_state=seed),
            np.arcsinh(encoding.matrix(np.arange(len(period)), blanks=blanks)[:, counts]),
            period,
            cv=StratifiedKFold(2, shuffle=True, random_state=seed),
            method="predict_proba",
        )
        for one, other in combinations(range(len(periods)), 2):
            both = (period == one) | (period == other)
            odds = chances[both, one] / chances[both, other]
            auc[one, other] = auc[other, one] = roc_auc_score(period[both] == one, odds)
    return PeriodMatrix(log, unit, tuple(periods), auc, table["period"].n_unique() - len(periods))


@dataclass(frozen=True, eq=False)
class Trends:
    unit: Unit
    table: pl.DataFrame  # `period`, `is_whole`, and one column a measure
    directions: dict[str, str]  # measure -> "rising", "falling" or "no steady trend"


@per_log
def find_trends(log: EventLog) -> Trends:
    """Cases count in the period in which they start. Directions are by Kendall's rank test."""
    days = _case_periods(log, "day")
    unit = unit_for(days, most=_MOST_TREND_PERIODS)
    cases = pl.DataFrame(
        {
            "period": _case_periods(log, unit),
            "amount": pl.Series(case_amounts(log), nan_to_null=True),
            "currency": case_currencies(log),
            "days": log.case_durations / 86400,
            "steps": log.case_lengths,
        }
    )
    measures = {}
    for name in list(currencies_in_use(log))[:_MOST_CURRENCIES]:
        amounts = pl.col("amount").filter(pl.col("currency") == name)
        measures[f"Median amount{name and f' in {name}'}"] = amounts.median()
    if log.n_events > log.n_cases:
        measures["Median duration in days"] = pl.col("days").median()
        measures["Steps a case"] = pl.col("steps").mean()
    enough = pl.len() >= _FEWEST_FOR_A_MEDIAN
    found = cases.group_by("period").agg(
        pl.len().alias("Cases"),
        **{name: pl.when(enough).then(how) for name, how in measures.items()},
    )
    period, known = pl.col("period"), days.drop_nulls().sort()
    first, last = known[0], known[-1]
    is_whole = (period >= first) & (period.dt.offset_by(EVERY[unit]) <= last + timedelta(days=1))
    table = periods_of(days, unit).to_frame().with_columns(is_whole=is_whole)
    table = table.join(found, "period", "left", maintain_order="left")
    table = table.with_columns(pl.col("Cases").fill_null(0))
    whole = table.filter("is_whole")
    return Trends(unit, table, {name: _direction(whole[name]) for name in ("Cases", *measures)})


def _direction(values: pl.Series) -> str:
    from scipy.stats import kendalltau

    values = values.drop_nulls()
    if values.n_unique() > 1:
        tau, chance = kendalltau(np.arange(len(values)), values.to_numpy())
        if chance < _TREND_CHANCE:
            return "rising" if tau > 0 else "falling"
    return "no steady trend"


@per_log
def _case_periods(log: EventLog, unit: Unit) -> pl.Series:
    """The period in which each case starts; null without a time, or with a stray one."""
    if not log.has_times:
        raise InputError(NEEDS_TIMES)
    is_stray = np.logical_or.reduceat(is_far_off(log), log.bounds[:-1])
    days = case_days(log)[0]
    if (~is_stray & ~np.isnat(days)).any():
        days = np.where(is_stray, np.datetime64("NaT"), days)
    return pl.Series("period", days).dt.truncate(EVERY[unit])
