"""The one place where labels meet segments: each segment's rate of findings."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, Mask
from .partition import distances

FOLDS = 4  # the first holds the test cases

_NEIGHBOURS = 6
_BORROWED = 6  # cases' worth of the neighbours' rate


@dataclass(frozen=True, eq=False)
class Rates:
    """One value a segment."""

    labelled: Ints
    findings: Ints
    estimate: Floats

    @classmethod
    def of(cls, segment: Ints, labels: Floats, cases: Mask, neighbours: Ints) -> "Rates":
        """From these cases. One finding among two says little, so small segments borrow."""
        labelled = np.bincount(segment[cases & ~np.isnan(labels)], minlength=len(neighbours))
        findings = np.bincount(segment[cases & (labels == 1)], minlength=len(neighbours))
        overall = findings.sum() / max(labelled.sum(), 1)
        nearby = (findings[neighbours].sum(axis=1) + overall) / (
            labelled[neighbours].sum(axis=1) + 1
        )
        return cls(labelled, findings, (findings + _BORROWED * nearby) / (labelled + _BORROWED))

    @property
    def overall(self) -> float:
        return float(self.findings.sum() / max(self.labelled.sum(), 1))


def deal(n_cases: int, seed: int) -> Ints:
    """Each case's fold. Labels play no part, so a case's own label cannot move it."""
    return np.random.default_rng(seed).permutation(n_cases) % FOLDS


def neighbours_of(centres: Floats, is_used: Mask) -> Ints:
    """For each segment, the nearest others that have cases."""
    used = np.flatnonzero(is_used)
    table = distances(centres, centres[used], "euclidean")
    table[used, np.arange(len(used))] = np.inf
    return used[np.argsort(table, axis=1, kind="stable")[:, : min(_NEIGHBOURS, len(used) - 1)]]
