"""A log as the default scorer sees it: in the model's codes, and free of the file's row order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ....arrays import Floats, Ints, Mask, ranges, whole_cases
from ....features.columns import columns_left_out
from ....formatting import quoted
from ....log import NOBODY, EventLog
from ....periods import is_far_off

_MOST_ACTIVITIES = 600  # rarer ones share one code, which bounds every table
_TIE_REACH = 5
_USUAL_OPENING = 0.05
_MANY_MORE = 100


def recoded(names: pl.Series, known: pl.Series) -> Ints:
    """The position of each name in `known`; `len(known)` if it is not there."""
    if len(names) * _MANY_MORE < len(known):  # an Enum of them all would take longest
        at = known.is_in(names.cast(pl.String).implode()).arg_true()
        return np.append(at.to_numpy(), len(known)).astype(np.int32)[recoded(names, known[at])]
    codes = names.cast(pl.String).cast(pl.Enum(known), strict=False).to_physical()
    return codes.cast(pl.Int32).fill_null(len(known)).to_numpy()


@dataclass(frozen=True, eq=False)
class Frame:
    """What must be known of the fitted log to see any other in the same way."""

    activities: pl.Series
    place: Floats  # how far into its case each activity usually comes
    leads: Floats  # a by b: 1 if a usually comes right before b, -1 if right after
    opens_cases: Mask  # for each activity, whether it is a usual first step
    only_opens: Mask  # and hardly ever a later one
    whole_from: float  # a case that opens otherwise outside these times may have lost its start
    whole_to: float
    reordered: Mask | None = None  # `Steps.reordered`, once the log has been seen in this frame

    @classmethod
    def of(cls, log: EventLog) -> "Frame":
        counts = np.bincount(log.activity, minlength=len(log.activities))
        common = np.sort(np.argsort(-counts, kind="stable")[:_MOST_ACTIVITIES])
        names = pl.Series(log.activities, dtype=pl.String)
        known, size = names.gather(common), len(common) + 1
        activity = recoded(names, known)[log.activity]
        is_tied = _is_tied(log)
        # Tied steps all take the place of the first of them, whatever their order in the file.
        position = np.maximum.accumulate(np.where(is_tied, 0, np.arange(log.n_events)))
        along = (position - log.bounds[log.case] + 0.5) / log.case_lengths[log.case]
        totals = np.bincount(activity, along, size).round(6)
        place = totals / np.maximum(np.bincount(activity, minlength=size), 1)
        in_place = activity[_tie_order(log, activity, place, np.zeros((size, size)))]
        pairs = (in_place[:-1] * size + in_place[1:])[~(is_tied | log.is_first)[1:]]
        follows = np.bincount(pairs, minlength=size * size).reshape(size, size)
        leads = (follows - follows.T) / (follows + follows.T + 1)
        whole_from, whole_to = _whole_period(log)
        openings = np.bincount(
            in_place[log.bounds[:-1]][~(log.case_starts < whole_from)], minlength=size
        )
        opens_cases = openings >= _USUAL_OPENING * openings.sum()
        firsts = np.bincount(in_place[log.bounds[:-1]], minlength=size)
        only_opens = opens_cases & (firsts >= 0.9 * np.bincount(activity, minlength=size))
        return cls(known, place, leads, opens_cases, only_opens, whole_from, whole_to)


class Steps:
    """Arrays have one value an event, with tied events in their usual order."""

    def __init__(self, log: EventLog, frame: Frame, *, is_linked: bool = False) -> None:
        """`is_linked` says that the model's `Links` count these cases already."""
        self.log, self.frame, self.is_linked = log, frame, is_linked
        self.size = len(frame.activities) + 1  # the last code is for any other activity
        codes = recoded(pl.Series(log.activities, dtype=pl.String), frame.activities)[log.activity]
        self.event = _tie_order(log, codes, frame.place, frame.leads)  # its position in the log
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


def _is_tied(log: EventLog) -> Mask:
    return np.asarray((log.time == np.roll(log.time, 1)) & ~log.is_first)


def _tie_order(log: EventLog, activity: Ints, place: Floats, leads: Floats) -> Ints:
    """Tied times prove no order, so tied steps are put as they go where times do differ."""
    order, is_tied = np.arange(log.n_events, dtype=np.int32), _is_tied(log)
    tied = np.flatnonzero(is_tied | np.roll(is_tied, -1))
    if not len(tied):
        return order
    group = np.cumsum(~is_tied[tied])
    keys = pl.DataFrame({"group": group, "place": place[activity[tied]], "event": tied})
    keys = keys.with_columns(activity=log.activity[tied], resource=log.resource[tied])
    tied_in_place = keys.sort("group", "place", "activity", "resource", "event")["event"].to_numpy()
    steps, lateness = activity[tied_in_place], np.zeros(len(tied))
    for gap in range(1, _TIE_REACH + 1):
        lead = leads[steps[:-gap], steps[gap:]] * (group[:-gap] == group[gap:])
        lateness[:-gap] -= lead
        lateness[gap:] += lead
    order[tied] = tied_in_place[np.lexsort((lateness.round(), group))]
    return order


def _whole_period(log: EventLog) -> tuple[float, float]:
    """A case that was cut off shows its first step within one wait of the export's start."""
    times = log.time[~np.isnan(log.time) & ~is_far_off(log)]
    longest = np.fmax.reduceat(log.wait, log.bounds[:-1]) if log.n_cases else times
    longest = longest[~np.isnan(longest)]
    if not len(times) or not len(longest):
        return -np.inf, np.inf
    opening = np.quantile(times, 0.001, method="lower")
    # Where cases last as long as the log, the last third still show how cases open.
    late = np.nanquantile(log.case_starts, 2 / 3, method="lower")
    return float(min(opening + np.quantile(longest, 0.999) * 1e6, late)), float(times.max())
