"""What each perspective hands back: a likelihood ratio for every case, and its account of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ....arrays import Floats, Ints, run_starts, whole_cases
from ....features.feature import Feature
from .steps import Steps

_SUSPECT_RATIO = 4.0  # a case with this ratio counts half when the norm is fitted again
_ORDINARY_RATIO = 20.0


@dataclass(frozen=True)
class Reason:
    sentence: str
    events: tuple[int, ...] = ()  # positions in `Steps`
    feature: Feature | None = None
    counts_neighbours: bool = False  # its counts depend on which step is beside which


Explain = Callable[[Ints], list[Reason]]  # one for each of these cases, whose ratio is above 0


@dataclass(frozen=True, eq=False)
class Evidence:
    """`ratio` says how much likelier each case is with one deviation of this kind than without."""

    kind: str  # one of `REASON_KINDS`
    name: str  # tells it from all other evidence
    ratio: Floats
    explain: Explain


class Norm(Protocol):
    """What one perspective learned, apart from any one log's codes."""

    def evidence(self, steps: Steps) -> list[Evidence]:
        """About a log that it did not learn from."""


Learned = tuple[Norm, list[Evidence]]  # with the evidence about the log that it learned from


def trust(ratio: Floats) -> Floats:
    """The weight of each case in a second fit, so that deviations do not excuse each other."""
    return np.asarray(np.maximum(1 / (1 + ratio / _SUSPECT_RATIO), 0.02), dtype=np.float32)


def beyond_ordinary(ratio: Floats) -> Floats:
    """Where many values are about as likely, each has a ratio near 1. That is no evidence."""
    return np.asarray(ratio * ratio / (ratio + _ORDINARY_RATIO))


def by_case(case: Ints, ratio: Floats, places: Ints) -> tuple[Floats, Ints]:
    """Each case's mean ratio over its `places`, and which entry gave most. `case` must ascend.

    The mean keeps a long case from looking suspect just for having more chances to.
    """
    total, strongest = np.zeros(len(places)), np.zeros(len(places), dtype=np.int64)
    for rows in whole_cases(case):
        owner, ratios = case[rows], ratio[rows]
        firsts = np.flatnonzero(run_starts(owner))
        most = np.repeat(np.maximum.reduceat(ratios, firsts), np.diff(firsts, append=len(owner)))
        at = np.flatnonzero(ratios == most)[::-1]
        strongest[owner.take(at)] = at + rows.start
        total[owner[0] : owner[-1] + 1] = np.bincount(owner - owner[0], ratios)
    return total / np.maximum(places, 1), strongest


def of_all(part: float, whole: float) -> str:
    """
    >>> of_all(3, 1200)
    '3 of 1,200'
    """
    return f"{part:,.0f} of {whole:,.0f}"
