"""How good a model's probabilities are, on cases that it did not learn from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, run_starts
from ...formatting import counted, percent

METRIC_TITLES = {
    "roc_auc": "ROC AUC",
    "average_precision": "Average precision",
    "accuracy": "Accuracy",
    "f1": "F1",
}
THRESHOLD = 0.5  # for accuracy and F1
DEFAULT_CAPACITY = 100

FEW_FINDINGS = 30  # below this, a test's figures are rough
_FEWEST_FOR_AN_INTERVAL = 5
_RESAMPLES = 500
_MOST_LEVELS = 20_000


@dataclass(frozen=True)
class Confusion:
    found: int
    false_alarms: int
    missed: int
    cleared: int


@dataclass(frozen=True, eq=False)
class Evaluation:
    cases: Ints  # positions in the log
    labels: Floats  # of those cases, 1 or 0
    probabilities: Floats

    @property
    def n_findings(self) -> int:
        return int(self.labels.sum())

    @cached_property
    def metrics(self) -> dict[str, float]:
        """By the names of `METRIC_TITLES`."""
        return _metrics(*self._levels)

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """95% intervals, from resampling the cases within each class."""
        levels, yes, no = self._levels
        if len(levels) > _MOST_LEVELS:  # neighbours are merged, which moves no figure visibly
            kept = np.arange(0, len(levels), len(levels) // _MOST_LEVELS + 1)
            kept = np.union1d(kept, np.flatnonzero(run_starts(levels >= THRESHOLD)))
            levels, yes, no = levels[kept], np.add.reduceat(yes, kept), np.add.reduceat(no, kept)
        draw = np.random.default_rng(0).multinomial
        draws = [
            _metrics(levels, *(draw(each.sum(), each / each.sum()) for each in (yes, no)))
            for _ in range(_RESAMPLES)
        ]
        ends = {
            name: np.quantile([each[name] for each in draws], [0.025, 0.975]) for name in draws[0]
        }
        return {name: (float(low), float(high)) for name, (low, high) in ends.items()}

    def confusion(self, threshold: float = THRESHOLD) -> Confusion:
        """Cases at or above the threshold are flagged."""
        flagged = self.probabilities >= threshold
        found, alarms = int(self.labels[flagged].sum()), int((self.labels[flagged] == 0).sum())
        others = len(self.labels) - self.n_findings
        return Confusion(found, alarms, self.n_findings - found, others - alarms)

    def curve(self) -> pl.DataFrame:
        """`threshold`, `flagged`, `precision` and `recall`, from the highest threshold down."""
        levels, yes, no = self._levels
        found, flagged = np.cumsum(yes), np.cumsum(yes + no)
        shares = {"precision": found / flagged, "recall": found / found[-1]}
        return pl.DataFrame({"threshold": levels, "flagged": flagged} | shares)

    def precision_at(self, capacity: int = DEFAULT_CAPACITY) -> float:
        """The share of findings in as many cases as can be reviewed. Ties count in proportion."""
        _, yes, no = self._levels
        capacity = min(max(capacity, 1), len(self.labels))
        flagged, found = np.append(0, np.cumsum(yes + no)), np.append(0, np.cumsum(yes))
        return float(np.interp(capacity, flagged, found) / capacity)

    @property
    def telling_capacity(self) -> int:
        """`DEFAULT_CAPACITY`, or fewer where that would take in most of the cases."""
        return min(DEFAULT_CAPACITY, max(len(self.labels) // 10, self.n_findings))

    def interval_in_words(self, metric: str) -> str:
        """Empty where resampling would claim a certainty that so few cases cannot give."""
        low, high = self.intervals[metric]
        fewest = min(self.n_findings, len(self.labels) - self.n_findings)
        is_known = fewest >= _FEWEST_FOR_AN_INTERVAL and (low < high or fewest >= FEW_FINDINGS)
        return f"{low:.2f} to {high:.2f}" if is_known else ""

    def threshold_at(self, capacity: int) -> float:
        """The highest threshold that flags at least so many cases, or else all."""
        levels, yes, no = self._levels
        return float(levels[np.searchsorted(np.cumsum(yes + no), min(capacity, len(self.labels)))])

    def top_in_words(self, capacity: int = DEFAULT_CAPACITY) -> str:
        cases = len(self.labels)
        return (
            f"Of the top {min(capacity, cases):,} in {counted(cases, 'case')}, "
            f"{percent(self.precision_at(capacity))} are findings. A random pick would hit "
            f"{percent(self.n_findings / cases)}."
        )

    def to_dict(self, capacity: int = DEFAULT_CAPACITY) -> dict[str, Any]:
        return self.metrics | {
            "intervals": self.intervals,
            "cases": len(self.labels),
            "findings": self.n_findings,
            "capacity": min(capacity, len(self.labels)),
            "precision_at_capacity": self.precision_at(capacity),
            "confusion": vars(self.confusion()),
        }

    @cached_property
    def _levels(self) -> tuple[Floats, Ints, Ints]:
        """Each probability that occurs, the highest first, with its findings and other cases."""
        levels, level = np.unique(self.probabilities, return_inverse=True)
        yes, no = (
            np.bincount(level[self.labels == each], minlength=len(levels)) for each in (1, 0)
        )
        return levels[::-1], yes[::-1], no[::-1]


def _metrics(levels: Floats, yes: Ints, no: Ints) -> dict[str, float]:
    found, alarms = np.cumsum(yes), np.cumsum(no)
    findings, others = int(found[-1]), int(alarms[-1])
    hits, wrong = int(yes[levels >= THRESHOLD].sum()), int(no[levels >= THRESHOLD].sum())
    return {
        "roc_auc": float((no * (found - yes / 2)).sum() / findings / others),
        "average_precision": float((yes * found / np.maximum(found + alarms, 1)).sum() / findings),
        "accuracy": (hits + others - wrong) / (findings + others),
        "f1": 2 * hits / (findings + hits + wrong),
    }
