"""Which step comes next, given the two before it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....arrays import Floats, Ints, Mask, blocks, ranges
from ....log import NOBODY
from .steps import Steps
from .tallies import Keyed, Tallies, given, joined, times_in_case

_BORROWED = (30.0, 40.0, 20.0)  # steps' worth of the shorter memory that each longer one starts at
_LEAST_END = 0.3  # any case may simply be unfinished
_MOST_CELLS = 8_000_000
_LIKELIEST = 6
SLACK = 16  # marks after the last case, so that a repair may look ahead


class Routes:
    """All cases end to end, each between two start marks and two end marks."""

    def __init__(self, steps: Steps, performer: Ints) -> None:
        """`performer` has a code for each step, or NOBODY."""
        self.start, self.cut, self.end = range(steps.size, steps.size + 3)
        self.size, self.lengths = steps.size + 3, steps.lengths
        self.firsts = np.cumsum(self.lengths + 4) - self.lengths - 2
        self.case = np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths + 4)
        at = ranges(self.firsts, self.lengths)  # the positions that are no marks
        self.code = self._spread(steps.activity, at, self.end)
        self.performer = self._spread(performer, at, NOBODY)
        self.time = steps.log.time
        opening = np.where(steps.case_is_whole, self.start, self.cut)
        self.code[self.firsts - 1] = self.code[self.firsts - 2] = opening
        # The steps and the first end mark, but for the first step of a case that was cut off.
        is_cut = ~steps.case_is_whole
        self.judged = ranges(self.firsts + is_cut, self.lengths + 1 - is_cut)

    @cached_property
    def is_only(self) -> Mask:
        """True for a step whose activity its case has only once."""
        return np.asarray(times_in_case(self.code[: len(self.case)], self.case) == 1)

    def event(self, at: Ints) -> Ints:
        """The position in `Steps`."""
        return at - 4 * self.case[at].astype(np.int64) - 2

    def before(self, at: Ints, memory: int) -> Ints:
        """The `memory` steps before each place, as one key."""
        key, first = np.zeros(len(at), dtype=np.int64), at - memory
        for ahead in range(memory):
            key *= self.size
            key += self.code[ahead:].take(first)
        return key

    def keyed(self) -> Keyed:
        came = self.code[self.judged]
        for memory in range(3):
            before = self.before(self.judged, memory)
            yield from given(str(memory), before, self.size**memory, came, self.size)

    def log_chances(self, tallies: Tallies) -> Floats:
        """Of what came at each position, as the other cases give it."""
        chances = np.zeros(len(self.code), dtype=np.float32)
        for rows in blocks(len(self.judged)):
            at = self.judged[rows]
            came, case = self.code.take(at), self.case.take(at)
            chance: Floats = np.full(len(came), 1 / self.size, dtype=np.float32)
            for memory, borrowed in enumerate(_BORROWED):
                before = self.before(at, memory)
                key = joined(before, came, self.size)
                chance = tallies.chance(str(memory), before, key, case, chance, borrowed, rows)
            chances[at] = np.log(np.maximum(chance, _LEAST_END * (came == self.end)))
        return chances

    def _spread(self, values: Ints, at: Ints, between: int) -> Ints:
        spread = np.full(len(self.case) + SLACK, between, dtype=np.int32)
        spread[at] = values
        return spread


@dataclass(frozen=True, eq=False)
class NextStep:
    """The same chances as a table, for routes that a repair makes up."""

    size: int
    row: Ints  # two steps -> a row of the tables below
    log_chance: Floats  # row by next step
    likeliest: Ints  # row by place: the most likely next steps, marks aside

    def __call__(self, first: Ints, second: Ints, third: Ints) -> Floats:
        return self.after(self.context(first, second), third)

    def context(self, first: Ints, second: Ints) -> Ints:
        """Where the chances after two steps begin, for `after`."""
        return self._row_starts.take(first * self.size + second)

    def after(self, context: Ints, third: Ints) -> Floats:
        return self.log_chance.take(context + third)

    @cached_property
    def _row_starts(self) -> Ints:
        return self.row * self.size

    @classmethod
    def of(cls, tallies: Tallies, routes: Routes) -> "NextStep":
        size, tallies = routes.size, tallies.for_other_logs()
        often = tallies["2"].count(np.arange(size**2))
        kept = np.argsort(-often, kind="stable")[
            : min(np.count_nonzero(often), _MOST_CELLS // size)
        ]
        row = np.tile(np.arange(size), size)  # other pairs remember only their second step
        row[kept] = size + np.arange(len(kept))

        def table(memory: int, before: Ints, shorter: Floats | float) -> Floats:
            keys = joined(before[:, None], np.arange(size), size)
            return tallies.chance(
                str(memory), before[:, None], keys, keys, shorter, _BORROWED[memory]
            )

        after_one = table(1, np.arange(size), table(0, np.zeros(1, dtype=np.int64), 1 / size))
        chance = np.concatenate([after_one, table(2, kept, after_one[kept % size])])
        chance[:, routes.end] = np.maximum(chance[:, routes.end], _LEAST_END)
        chance[[routes.cut, routes.end]] = 1
        unlikely = -chance[:, : routes.start - 1]
        top = np.argpartition(unlikely, min(_LIKELIEST, unlikely.shape[1]) - 1)[:, :_LIKELIEST]
        order = np.take_along_axis(unlikely, top, axis=1).argsort(kind="stable")
        likeliest = np.take_along_axis(top, order, axis=1).astype(np.int32)
        return cls(size, row, np.log(chance).astype(np.float32), likeliest)
