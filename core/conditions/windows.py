"""Cases or steps that share a vendor, device or performer, and come close together in time."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..amounts import case_currencies
from ..arrays import Floats, Ints, Mask
from ..errors import InputError
from ..formatting import listed, quoted
from ..log import NOBODY, EventLog
from ..periods import DAY
from .attributes import column_values
from .condition import check_activities, events_of
from .limits import OnLimit
from .phrases import amounts, has_only_a_date, joined, lengths_of_time
from .proven import Facts, Proven, either, first_in_each_case, require
from .values import Names, Seconds, seconds_as_text

_UNITS_PER_AMOUNT = 10_000  # totals are kept in whole units, so they are exact
_NAMED_CASES = 4


@dataclass(frozen=True)
class SplitOrders(OnLimit):
    """Cases under the limit, begun within a time of each other, that together reach it."""

    kind = "split_orders"
    by: Names
    within: Seconds = 3 * 86_400

    def validate(self) -> None:
        if not 0 < self.limit < 1e12:
            raise InputError("Give a limit above 0 and below a million million.")

    def check(self, log: EventLog) -> None:
        super().check(log)
        _check_groups(log, self.by)

    def facts(self, log: EventLog) -> Facts:
        found = self._amounts(log)
        events = _openings(log)[(found > 0) & (found < self.limit)]
        keys = [*_keys(log, self.by, events), case_currencies(log).gather(log.case[events])]
        events, ends = _windows(log, events, log.case_starts[log.case[events]], keys, self.within)
        units = np.round(found[log.case[events]] * _UNITS_PER_AMOUNT).astype(np.int64)
        sums = np.append(0, np.cumsum(units))
        totals = sums[ends] - sums[:-1]
        is_several = ends - np.arange(len(ends)) > 1
        reaches = totals >= round(self.limit * _UNITS_PER_AMOUNT)
        facts = _members(log, events, ends, is_several & reaches)
        return facts | {"total": totals[facts["window"]]}

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        total = amounts(log, facts["case"], facts["total"] / _UNITS_PER_AMOUNT)
        group = _group_in_words(log, facts, self.by, "cases", log.case_starts[log.case])
        return joined(group, f". Each is under {self._limit()}; together they are ", total, ".")

    def words(self) -> str:
        return (
            f"is one of several cases{_same(self.by)} within {seconds_as_text(self.within)} "
            f"that are each under {self._limit()} and together reach it"
        )


@dataclass(frozen=True)
class TooMany(Proven):
    """At least `times` cases begin within a time, or with `activities`, as many of those steps."""

    kind = "too_many"
    times: int
    within: Seconds
    by: Names | None = None
    activities: Names | None = None

    def check(self, log: EventLog) -> None:
        check_activities(log, self.activities)
        _check_groups(log, self.by or ())

    def facts(self, log: EventLog) -> Facts:
        names = self.activities
        events = np.flatnonzero(events_of(log, *names)) if names else _openings(log)
        keys = _keys(log, self.by or (), events)
        events, ends = _windows(log, events, self._times(log)[events], keys, self.within)
        return _members(log, events, ends, ends - np.arange(len(ends)) >= self.times)

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        group = _group_in_words(log, facts, self.by or (), self._noun(), self._times(log))
        return joined(group, ".")

    def words(self) -> str:
        return (
            f"is among {self.times:,} or more {self._noun()}{_same(self.by or ())} "
            f"within {seconds_as_text(self.within)}"
        )

    def _times(self, log: EventLog) -> Floats:
        return log.time if self.activities else log.case_starts[log.case]

    def _noun(self) -> str:
        return f"steps {either(self.activities)}" if self.activities else "cases"


def _check_groups(log: EventLog, by: Names) -> None:
    require(log.has_times, "times")
    for column in by:
        if not column_values(log, column).count():
            raise InputError(f"The column {quoted(column)} is empty in this log. Choose another.")


def _same(by: Names) -> str:
    return f" with the same {listed(map(_column_in_words, by))}" if by else ""


def _column_in_words(column: str) -> str:
    return "performer" if column == "resource" else column


def _openings(log: EventLog) -> Ints:
    """Each case's first event with a time, or its first."""
    timed = first_in_each_case(log, ~np.isnan(log.start))
    return np.where(timed < 0, log.bounds[:-1], timed)


def _keys(log: EventLog, by: Names, events: Ints) -> list[pl.Series]:
    """Each event's own value, else its case's first. A performer is only ever the event's own."""
    keys = []
    for column in by:
        values = column_values(log, column)
        if len(values) != log.n_events:
            keys.append(values.gather(log.case[events]))
            continue
        if values.name == "resource":
            places = np.where(log.person[events] == NOBODY, -1, events)
        else:
            is_known = values.is_not_null().to_numpy()
            firsts = first_in_each_case(log, is_known)[log.case[events]]
            places = np.where(is_known[events], events, firsts)
        keys.append(values.gather(pl.Series(places).replace(-1, None)))
    return keys


def _windows(
    log: EventLog, events: Ints, times: Floats, keys: list[pl.Series], seconds: float
) -> tuple[Ints, Ints]:
    """The events by group and time, and the end of the window that each of them opens.

    A blank is in no group. Dates alone cannot show that events came within less than a day.
    """
    if seconds * 1e6 < DAY:
        times = np.where(has_only_a_date(log, events), np.nan, times)
    named = {f"key {place}": key for place, key in enumerate(keys or [pl.Series(events * 0)])}
    table = pl.DataFrame({**named, "time": times, "event": events}).drop_nulls().drop_nans("time")
    table = table.sort(*named, "time", "event")
    groups = table.select(pl.struct(*named).rle_id()).to_series().to_numpy()
    # Complex numbers sort by their real part first, which makes a key of two parts.
    order = groups + 1j * table["time"].to_numpy()
    return table["event"].to_numpy(), np.searchsorted(order, order + seconds * 1e6j, side="right")


def _members(log: EventLog, events: Ints, ends: Ints, is_full: Mask) -> Facts:
    """A row for each event in a full window, with the earliest such window."""
    full, places = np.flatnonzero(is_full), np.arange(len(events))
    windows = np.append(full, len(events))[np.searchsorted(ends[full], places, side="right")]
    places = places[windows <= places]
    places = places[np.argsort(events[places])]
    windows = windows[places]
    lasts = ends[windows] - 1
    facts = {"case": log.case[events[places]], "window": windows, "count": lasts - windows + 1}
    facts |= {"last": events[lasts]}
    return facts | {
        f"member {n}": events[np.minimum(windows + n, lasts)] for n in range(_NAMED_CASES)
    }


def _group_in_words(log: EventLog, facts: Facts, by: Names, noun: str, times: Floats) -> pl.Series:
    first = facts["member 0"]
    shared: list[str | pl.Series] = []
    for column, key in zip(by, _keys(log, by, first), strict=True):
        shared += [
            " and " if shared else " with ",
            f"{_column_in_words(column)} “",
            key.cast(pl.String),
            "”",
        ]
    cases = [log.case[facts[f"member {n}"]] for n in range(_NAMED_CASES)]
    ids: list[str | pl.Series] = [log.case_ids.gather(cases[0])]
    for n in range(1, _NAMED_CASES):
        repeats = np.flatnonzero(np.any([cases[n] == other for other in cases[:n]], axis=0))
        ids.append((", " + log.case_ids.gather(cases[n])).scatter(repeats, None))
    more = pl.Series(["", " and more"]).gather((facts["count"] > _NAMED_CASES).astype(np.int32))
    span = lengths_of_time((times[facts["last"]] - times[first]) / 1e6)
    return joined("One of ", facts["count"], f" {noun}", *shared, " in ", span, ": ", *ids, more)
