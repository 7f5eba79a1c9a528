"""Whether a log's cases grow more frequent, larger or longer over time."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import polars as pl

from ...amounts import case_amounts, case_currencies, currencies_in_use
from ...log import EventLog
from ...memo import per_log
from .calendar import EVERY, Unit, case_periods, periods_of, unit_for

DURATION = "Median duration in days"
_MOST_PERIODS = 60
_FEWEST_FOR_A_MEDIAN = 5
_MOST_CURRENCIES = 3
_TREND_CHANCE = 0.01


@dataclass(frozen=True, eq=False)
class Trends:
    unit: Unit
    table: pl.DataFrame  # `period`, `is_whole`, and one column a measure
    directions: dict[str, str]  # measure -> "rising", "falling" or "no steady trend"


@per_log
def find_trends(log: EventLog) -> Trends:
    """Cases count in the period in which they start. Directions are by Kendall's rank test."""
    days = case_periods(log, "day")
    unit = unit_for(days, most=_MOST_PERIODS)
    cases = pl.DataFrame(
        {
            "period": case_periods(log, unit),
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
        measures[DURATION] = pl.col("days").median()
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
