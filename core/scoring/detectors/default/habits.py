"""What cases commonly do that would otherwise pass for a deviation in their order."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints
from ....log import NOBODY
from .next_step import Routes
from .tallies import joined

_BORROWED = 10.0


@dataclass(frozen=True, eq=False)
class Habits:
    having: Floats  # for each activity, the cases that have it
    repeating: Floats  # and those that have it more than once
    stays: Floats  # for each pair of steps in a row, the chance that one performer does both
    workload: Floats  # each performer's share of all steps

    @classmethod
    def of(cls, routes: Routes, n_performers: int) -> "Habits":
        size, at = routes.size, routes.steps
        pairs, times = np.unique(joined(routes.case[at], routes.code[at], size), return_counts=True)
        having = np.bincount(pairs % size, minlength=size).astype(float)
        repeating = np.bincount(pairs % size, times > 1, size).astype(float)
        done = routes.performer[at]
        workload = np.bincount(done[done != NOBODY], minlength=n_performers + 1) + 1.0
        both = np.flatnonzero((routes.performer[1:] != NOBODY) & (routes.performer[:-1] != NOBODY))
        path = joined(routes.code[both], routes.code[both + 1], size)
        stayed = routes.performer[both] == routes.performer[both + 1]
        usual = (stayed.sum() + 1) / (len(both) + 2)
        stays = np.bincount(path, stayed, size**2) + _BORROWED * usual
        stays /= np.bincount(path, minlength=size**2) + _BORROWED
        return cls(having, repeating, stays.reshape(size, size), workload / workload.sum())

    def repeat_rate(self, activity: Ints) -> Floats:
        """Among the other cases, for a case that repeats it."""
        others = np.maximum(self.repeating[activity] - 1, 0)
        return np.asarray((others + 0.1) / (self.having[activity] + 1))

    def handover(self, routes: Routes, first: Ints, second: Ints) -> Floats:
        """How much it helps to know who did one step, in saying who does the next: as a log."""
        before, after = routes.performer[first], routes.performer[second]
        stays = self.stays[routes.code[first], routes.code[second]]
        gain = 1 - stays + (before == after) * stays / self.workload[after]
        return np.where((before == NOBODY) | (after == NOBODY), 0, np.log(gain))
