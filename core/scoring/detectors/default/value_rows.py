"""The places where a column of names has a value, and what surrounds each."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ....arrays import Ints
from .columns import BLANK, NameColumn
from .steps import Steps
from .tallies import Keyed, Tally, given, joined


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
    def in_case(self) -> Tally:
        """How often each case has each value."""
        size = self.column.size
        return Tally.of(joined(self.case, self.value, size), self.steps.log.n_cases * size)

    def contexts(self, at: Ints) -> Iterator[tuple[str, Ints, int]]:
        """Each thing that may predict the value at these rows: its name, codes and their number."""
        event = self.event[at]
        yield "all", np.zeros(len(at), dtype=np.int8), 1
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

    def neighbours(self, at: Ints) -> Iterator[tuple[str, Ints, int, Ints]]:
        """The same for whether the value is that of a neighbouring step, which comes last."""
        if self.column.of_cases:
            return
        event, steps, size = self.event[at], self.steps, self.steps.size + 1
        for name, other, side in (
            ("as before", steps.previous, -1),
            ("as after", steps.following, 1),
        ):
            path = joined(steps.activity[event], other[event], size)
            yield name, path, size**2, self._beside(event, side)

    def keyed(self) -> Keyed:
        every = np.arange(len(self.event))
        for name, context, size in self.contexts(every):
            yield from given(name, context, size, self.value, self.column.size)
        for name, context, size, neighbour in self.neighbours(every):
            yield from given(name, context, size, (neighbour == self.value).astype(np.int8), 2)

    def _beside(self, event: Ints, side: int) -> Ints:
        """The value one step before or after; one less than BLANK outside the case."""
        at_edge = (self.steps.is_first if side < 0 else self.steps.is_last)[event]
        return np.where(at_edge, BLANK - 1, self.codes.take(event + side, mode="clip"))
