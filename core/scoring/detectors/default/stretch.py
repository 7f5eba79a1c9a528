"""Whole cases of the routes, few enough that trying repairs on them stays in the cache."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np

from ....arrays import Floats, Ints
from .habits import Habits
from .next_step import SLACK, NextStep, Routes

_WORTH_TRYING = 3.0  # a repair cannot gain more than the surprise that it removes
_HOPELESS = -1.0
_HANDOVER_WEIGHT = 0.5  # steps and their performers tell partly the same story
_MARKS = 2  # before a case's first step, so that no repair looks further back


class Stretch:
    """Its places count from `origin` in the routes. An offset is counted from a place."""

    def __init__(
        self, routes: Routes, part: slice, model: NextStep, habits: Habits, chances: Floats
    ) -> None:
        self.routes, self.model, self.habits = routes, model, habits
        self.origin = part.start + _MARKS
        self.cases = slice(int(routes.case[part.start]), int(routes.case[part.stop - 1]) + 1)
        self.case = routes.case[self.origin : part.stop]
        self.chances = chances[self.origin : part.stop + SLACK]
        self._code = routes.code[part.start : part.stop + SLACK].astype(np.intp)
        self._performer = routes.performer[part.start : part.stop + SLACK]
        self._context = model.context(self._code[:-1], self._code[1:])
        self.since_start = np.arange(self.origin, part.stop) - routes.firsts.take(self.case)
        room = routes.lengths.take(self.case) - self.since_start
        self._room = np.where(self.since_start < 0, 0, room).astype(np.int32)  # steps to the end

    def code(self, at: Ints, offset: int = 0) -> Ints:
        return self._code[_MARKS + offset :].take(at)

    def performer(self, at: Ints, offset: int = 0) -> Ints:
        return self._performer[_MARKS + offset :].take(at)

    def surprises(self, offsets: Iterable[int], length: int) -> tuple[Ints, Floats]:
        """Where a run of this length fits and these offsets hold enough surprise, with that."""
        surprise = np.zeros(len(self.case), dtype=np.float32)
        for offset in offsets:
            surprise -= self.chances[offset : offset + len(surprise)]
        at = np.flatnonzero((surprise > _WORTH_TRYING) & (self._room >= length))
        return at, surprise.take(at)

    def gains(self, order: list[int], length: int) -> tuple[Ints, Floats]:
        """The places and log ratios if `length` steps gave way to those at the offsets `order`."""
        offsets = [-2, -1, *order, length, length + 1]
        triples = list(zip(offsets, offsets[1:], offsets[2:], strict=False))
        changed = [(a, b, c) for a, b, c in triples if (a + 1, b + 1) != (b, c)]
        kept = {c for _, _, c in set(triples) - set(changed)}
        at, gain = self.surprises(sorted(set(range(length + 2)) - kept), length)
        for a, b, c in changed:  # each can only lower the gain, so the hopeless drop out early
            if b == a + 1:
                context = self._context[_MARKS + a :].take(at)
            else:
                context = self.model.context(self.code(at, a), self.code(at, b))
            gain += self.model.after(context, self.code(at, c))
            hopeful = np.flatnonzero(gain > _HOPELESS)
            at, gain = at.take(hopeful), gain.take(hopeful)
        return at, gain.astype(float)

    def handovers(self, at: Ints, order: list[int], length: int) -> Floats | float:
        """The same for who performs them: a step out of place also breaks a run of one person's."""
        if len(self.habits.workload) <= 2:
            return 0.0
        new, old = set(pairwise([-1, *order, length])), set(pairwise(range(-1, length + 1)))
        gain = np.zeros(len(at))
        for a, b in sorted(new ^ old):
            if (a, b) in old:
                gain -= self._handovers_made[_MARKS + a :].take(at)
            else:
                path = self.code(at, a) * self.routes.size + self.code(at, b)
                gain += self.habits.handover(path, self.performer(at, a), self.performer(at, b))
        return _HANDOVER_WEIGHT * gain

    @cached_property
    def _handovers_made(self) -> Floats:
        path = self._code[:-1] * self.routes.size + self._code[1:]
        return self.habits.handover(path, self._performer[:-1], self._performer[1:])
