"""The places where a column of names has a value, and what surrounds each."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ....arrays import Floats, Ints, ranges
from .columns import BLANK, NameColumn
from .steps import Steps
from .tallies import Keyed, Rows, Tally, given, joined, times_in_case

FITTED_ROWS = 20_000


class ValueRows:
    """One row an event, or one a case where the column is the same throughout each."""

    def __init__(self, steps: Steps, column: NameColumn) -> None:
        self.steps, self.column, self.codes = steps, column, column.codes(steps)
        self.event = np.flatnonzero(
            (self.codes != BLANK) & (steps.is_first | (not column.of_cases))
        )
        self.case, self.value = steps.case[self.event], self.codes[self.event]
        self.sizes = np.bincount(self.case, minlength=steps.log.n_cases)
        self.partners = [partner.codes(steps) for partner in column.partners]

    @cached_property
    def sample(self) -> Ints:
        """The rows on which clues are weighed."""
        return self.steps.sample(self.case, FITTED_ROWS)

    def elsewhere_in_case(self, at: Rows, decoy: Ints | None) -> Floats:
        """How often the other rows of each row's case have its value, or the decoy."""
        if decoy is None:
            return np.asarray(self._times_in_case[at] - 1.0)
        keys = joined(self.case[at], decoy, self.column.size)
        return np.asarray(self._in_sampled_cases.count(keys) - (decoy == self.value[at]))

    @cached_property
    def _times_in_case(self) -> Ints:
        return times_in_case(self.value, self.case)

    @cached_property
    def _in_sampled_cases(self) -> Tally:
        cases, size = np.unique(self.case[self.sample]), self.column.size
        rows = ranges(np.searchsorted(self.case, cases), self.sizes[cases])
        return Tally.of(joined(self.case[rows], self.value[rows], size), len(self.sizes) * size)

    def contexts(self, at: Rows) -> Iterator[tuple[str, Ints, int]]:
        """Each thing that may predict the value at these rows: its name, codes and their number."""
        event = self._events(at)
        yield "all", np.zeros(len(self.case[at]), dtype=np.int8), 1
        for number, partner in enumerate(self.column.partners):
            yield f"partner {number}", self.partners[number][event] + 1, partner.size + 1
        if self.column.of_cases:
            return
        steps, wide = self.steps, self.column.size + 2
        activity, size = steps.activity[event], steps.size + 1
        before, after = self._beside(event, -1) + 2, self._beside(event, 1) + 2
        yield "step", activity, size
        yield "step after", joined(activity, steps.previous[event], size), size**2
        yield "step before", joined(activity, steps.following[event], size), size**2
        yield "value before", before, wide
        yield "value after", after, wide
        yield "step and value before", joined(activity, before, wide), size * wide

    def wider(self, name: str) -> str:
        """The context that this one narrows."""
        return "" if name == "all" else "step" if name.startswith("step ") else "all"

    def neighbours(self, at: Rows) -> Iterator[tuple[str, Ints, int, Ints]]:
        """The same for whether the value is that of a neighbouring step, which comes last."""
        if self.column.of_cases:
            return
        event, steps, size = self._events(at), self.steps, self.steps.size + 1
        for name, other, side in (
            ("as before", steps.previous, -1),
            ("as after", steps.following, 1),
        ):
            path = joined(steps.activity[event], other[event], size)
            yield name, path, size**2, self._beside(event, side)

    def keyed(self) -> Keyed:
        every = slice(None)
        for name, context, size in self.contexts(every):
            yield from given(name, context, size, self.value, self.column.size)
        for name, context, size, neighbour in self.neighbours(every):
            yield from given(name, context, size, (neighbour == self.value).astype(np.int8), 2)

    def _events(self, at: Rows) -> Rows:
        return at if len(self.event) == len(self.codes) else self.event[at]

    def _beside(self, event: Rows, side: int) -> Ints:
        return self._values_beside[side][event]

    @cached_property
    def _values_beside(self) -> dict[int, Ints]:
        """The value one step before or after; one less than BLANK outside the case."""
        codes = self.codes.astype(np.min_scalar_type(-self.column.size - 3))
        edges = {-1: self.steps.is_first, 1: self.steps.is_last}
        return {
            side: np.where(at_edge, BLANK - 1, np.roll(codes, -side))
            for side, at_edge in edges.items()
        }
