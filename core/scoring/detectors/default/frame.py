"""The fitted log's codes, its usual order for tied steps, and the period that it holds whole."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ....arrays import FEW_ROWS, Floats, Ints, Mask
from ....log import EventLog
from ....periods import is_far_off

_MOST_ACTIVITIES = 600  # rarer ones share one code, which bounds every table
_TIE_REACH = 5
_USUAL_OPENING = 0.05


def recoded(names: pl.Series, known: pl.Series) -> Ints:
    """The position of each name in `known`; `len(known)` if it is not there."""
    if len(names) <= FEW_ROWS and names.dtype == pl.String:  # an Enum would take longest
        at, near = list(range(min(len(known), FEW_ROWS))), known
        if len(known) > FEW_ROWS:
            is_near = known.is_in(names.implode())
            at, near = is_near.arg_true().to_list(), known.filter(is_near)
        place = dict(zip(near.to_list(), at, strict=True))
        return np.array([place.get(name, len(known)) for name in names.to_list()], dtype=np.int32)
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
        in_place = activity[tie_order(log, activity, place, np.zeros((size, size)))]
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


def _is_tied(log: EventLog) -> Mask:
    return np.asarray((log.time == np.roll(log.time, 1)) & ~log.is_first)


def tie_order(log: EventLog, activity: Ints, place: Floats, leads: Floats) -> Ints:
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
