"""What cases commonly do that would otherwise pass for a deviation in their order."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints, whole_cases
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
        size = routes.size
        having, repeating = np.zeros((2, size))
        stays, paths = np.zeros((2, size**2))
        workload = np.ones(n_performers + 1)
        for rows in whole_cases(routes.case):
            code, performer = routes.code[rows], routes.performer[rows]
            pairs = joined(routes.case[rows], code, size)[code < routes.start]
            pairs, times = np.unique(pairs, return_counts=True)
            having += np.bincount(pairs % size, minlength=size)
            repeating += np.bincount(pairs % size, times > 1, size)
            is_known = performer != NOBODY
            np.add.at(workload, performer[is_known], 1.0)
            both = is_known[1:] & is_known[:-1]
            path = joined(code[:-1], code[1:], size)
            np.add.at(paths, path[both], 1.0)
            np.add.at(stays, path[both & (performer[:-1] == performer[1:])], 1.0)
        usual = (stays.sum() + 1) / (paths.sum() + 2)
        stays = (stays + _BORROWED * usual) / (paths + _BORROWED)
        return cls(having, repeating, stays.reshape(size, size), workload / workload.sum())

    def repeat_rate(self, activity: Ints) -> Floats:
        """Among the other cases, for a case that repeats it."""
        others = np.maximum(self.repeating[activity] - 1, 0)
        return np.asarray((others + 0.1) / (self.having[activity] + 1))

    def handover(self, path: Ints, before: Ints, after: Ints) -> Floats:
        """How much it helps to know who did one step, in saying who does the next: as a log.

        `path` has the two steps as one key, and `before` and `after` have their performers.
        """
        stays = self.stays.take(path)
        gain = 1 - stays + (before == after) * stays / self.workload.take(after)
        return np.where((before == NOBODY) | (after == NOBODY), 0, np.log(gain))
