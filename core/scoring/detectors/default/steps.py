"""A log as the default scorer sees it: in the model's codes, and free of the file's row order."""

from functools import cached_property

import numpy as np
import polars as pl

from ....arrays import Floats, Ints, Mask, ranges, whole_cases
from ....features.columns import columns_left_out
from ....formatting import quoted
from ....log import NOBODY, EventLog
from ....reading.interpret import ONLY_STEP
from .frame import Frame, recoded, tie_order


class Steps:
    """Arrays have one value an event, with tied events in their usual order."""

    def __init__(self, log: EventLog, frame: Frame, *, is_linked: bool = False) -> None:
        """`is_linked` says that the model's `Links` count these cases already."""
        self.log, self.frame, self.is_linked = log, frame, is_linked
        self.size = len(frame.activities) + 1  # the last code is for any other activity
        codes = recoded(pl.Series(log.activities, dtype=pl.String), frame.activities)[log.activity]
        self.event = tie_order(log, codes, frame.place, frame.leads)  # its position in the log
        self.activity = codes[self.event]
        self.case, self.is_first, self.lengths = log.case, log.is_first, log.case_lengths

    @cached_property
    def previous(self) -> Ints:
        """The activity before; `size` at the start of a case."""
        return np.where(self.is_first, self.size, np.roll(self.activity, 1))

    @cached_property
    def is_last(self) -> Mask:
        return np.roll(self.is_first, -1)

    @cached_property
    def following(self) -> Ints:
        """The activity after; `size` at the end of a case."""
        return np.where(self.is_last, self.size, np.roll(self.activity, -1))

    def column(self, values: pl.Series) -> pl.Series:
        """A column of the log, in this order."""
        return values.gather(self.event) if self._is_reordered else values

    def performers(self, known: pl.Series) -> Ints:
        """Each step's performer as `recoded` among `known`, or NOBODY."""
        codes = recoded(pl.Series(self.log.resources, dtype=pl.String), known)
        return np.append(codes, NOBODY).astype(np.int32)[self.log.resource[self.event]]

    def is_constant(self, values: pl.Series) -> bool:
        """Whether a column of the log is the same throughout each case."""
        return (values.eq_missing(values.shift()) | pl.Series(self.is_first)).all()

    @cached_property
    def _is_reordered(self) -> bool:
        return bool((self.event[1:] < self.event[:-1]).any())

    @cached_property
    def near_reordered(self) -> Mask:
        """True for steps whose activity the fitted log counted beside others than written."""
        known = self.frame.reordered
        return (self.reordered if known is None else known)[self.activity]

    @cached_property
    def reordered(self) -> Mask:
        """For each activity, whether it anywhere has other neighbours here than in the log."""
        moved = np.flatnonzero(self.event != np.arange(len(self.event), dtype=np.int32))
        touched = np.zeros(self.size, dtype=bool)
        for offset in range(-2, 3):
            touched[self.activity.take(moved + offset, mode="clip")] = True
        return touched

    def sample(self, case: Ints, most: int) -> Ints:
        """At most about `most` positions in `case`, which ascends: whole cases, if they fit."""
        sizes = (
            self.lengths
            if len(case) == len(self.case)
            else np.bincount(case, minlength=len(self.lengths))
        )
        firsts, sizes = np.cumsum(sizes) - sizes, np.minimum(sizes, most // 20)
        order = self._shuffled_cases
        chosen = order[: np.searchsorted(np.cumsum(sizes[order]), most) + 1]
        return ranges(firsts[chosen], sizes[chosen])

    @cached_property
    def case_is_whole(self) -> Mask:
        """False where the export may have cut off a case's first steps."""
        starts = self.log.case_starts
        in_doubt = (starts < self.frame.whole_from) | (starts > self.frame.whole_to)
        in_doubt[self.case[self.frame.only_opens[self.activity]]] = False
        return np.asarray(~in_doubt | self.frame.opens_cases[self.activity[self.is_first]])

    @cached_property
    def wait(self) -> Floats:
        log = self.log
        if not log.has_starts:  # only steps of equal time have moved
            return log.wait
        wait = np.maximum(log.start[self.event] - np.roll(log.time, 1), 0) / 1e6
        return np.where(self.is_first, np.nan, wait)

    @cached_property
    def _shuffled_cases(self) -> Ints:
        """The cases in an order that owes nothing to their ids, their dates or any seed."""
        log = self.log
        others = log.attributes.select(pl.selectors.numeric())
        others = others.drop(*columns_left_out(log), strict=False)
        sums = np.empty(log.n_cases, dtype=np.uint64)
        for rows in whole_cases(self.case):
            event, case = self.event[rows], self.case[rows]
            position = np.arange(rows.start, rows.stop) - log.bounds.take(case)
            mixed = np.zeros(len(case), dtype=np.uint64)
            for part in (self.activity[rows], log.resource.take(event), position):
                mixed = _stirred(mixed + part.astype(np.uint64))
            mixed = _stirred(mixed + np.nan_to_num(self.wait[rows]).view(np.uint64))
            for values in (log.events["amount"], *others):
                numbers = values[rows].cast(pl.Float64).fill_null(0).to_numpy()
                mixed = _stirred(mixed + numbers.take(event - rows.start).view(np.uint64))
            sums[case[0] : case[-1] + 1] = np.add.reduceat(mixed, np.flatnonzero(position == 0))
        return np.argsort(sums, kind="stable")

    def name(self, event: int) -> str:
        return self.log.activities[self.log.activity.item(self.event[event])]

    def quoted(self, event: int) -> str:
        return self._names[self.log.activity.item(self.event[event])]

    @property
    def rows_are_cases(self) -> bool:
        """Then the one step has a name that the file lacks, which reasons must not use."""
        return self.log.roles.activity is None and self.log.activities == (ONLY_STEP,)

    def subject(self, event: int) -> str:
        return "The case" if self.rows_are_cases else self.quoted(event)

    def quoted_code(self, code: int) -> str:
        return self._known_names[code]

    def kin(self, event: int) -> str:
        """The steps that this one was counted with: its own kind, or all rare ones."""
        return self._known_names[self.activity.item(event)]

    @cached_property
    def _names(self) -> list[str]:
        return [quoted(name) for name in self.log.activities]

    @cached_property
    def _known_names(self) -> list[str]:
        return [*map(quoted, self.frame.activities), "a new or rare activity"]


def _stirred(values: np.ndarray) -> np.ndarray:
    values = (values + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray(values ^ (values >> np.uint64(29)))
