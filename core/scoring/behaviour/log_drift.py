"""How well any two periods of a log can be told apart."""

from dataclasses import dataclass
from datetime import date
from itertools import combinations

import numpy as np
import polars as pl

from ...arrays import Floats, marked
from ...comparison.comparison import Comparison
from ...comparison.groups import group_at
from ...errors import InputError
from ...features.encoding import encode_cases
from ...log import EventLog
from ...memo import per_log
from .calendar import Unit, case_periods, period_name, unit_for

FEWEST_CASES, MOST_CASES = 30, 600  # of a period, for the classifier
CLEARLY_APART = 0.7
_MOST_PERIODS = 18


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
        starts = case_periods(self.log, self.unit)
        one, other = (
            group_at(self.log, (starts == self.periods[at]).arg_true().to_numpy(), self.names[at])
            for at in (first, second)
        )
        return Comparison(self.log, (one, other))


@per_log
def period_matrix(log: EventLog, seed: int = 0) -> PeriodMatrix:
    """One forest learns each case's period. Each case is judged by a forest that never saw it."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    unit = unit_for(case_periods(log, "day"), most=_MOST_PERIODS)
    table = case_periods(log, unit).to_frame().with_row_index("case").drop_nulls()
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
    encoding = encode_cases(log.keep_cases(marked(sample["case"].to_numpy(), log.n_cases)))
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
