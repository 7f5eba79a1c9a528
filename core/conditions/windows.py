"""Cases or steps that share a vendor, device or performer, and come close together in time."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..amounts import case_currencies
from ..arrays import Floats, Ints, Mask
from ..errors import InputError
from ..formatting import listed, quoted
from ..log import NOBODY, EventLog
from ..memo import per_log
from ..periods import DAY
from .attributes import column_values
from .condition import check_activities, events_of
from .limits import OnLimit
from .phrases import has_only_a_date, in_currencies, joined, lengths_of_time
from .proven import Facts, Proven, either, first_in_each_case, require
from .values import Names, Seconds, seconds_as_text

_UNITS_PER_AMOUNT = 10_000  # totals are kept in whole units, so they are exact
_NAMED_CASES = 4

GROUP = pl.col(r"^key \d+$")  # the columns of `Windowed.entries` that put an entry in its group


@dataclass(frozen=True)
class Windowed(Proven):
    """Judged from its entries alone, so a group's entries can be gathered from many partitions."""

    @abstractmethod
    def entries(self, log: EventLog) -> pl.DataFrame:
        """`case`, `case_id`, `step`, `time` and `GROUP` of what is counted, in the log's order."""

    @abstractmethod
    def found(self, entries: pl.DataFrame) -> Facts:
        """For each entry that meets the condition, its `row`, which rises, and its window."""

    @abstractmethod
    def told(self, entries: pl.DataFrame, facts: Facts) -> pl.Series: ...

    def facts(self, log: EventLog) -> Facts:
        entries = _entries_in(log, self)
        facts = self.found(entries)
        return facts | {"case": entries["case"].to_numpy()[facts["row"]]}

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        return self.told(_entries_in(log, self), facts)


@per_log
def _entries_in(log: EventLog, condition: Windowed) -> pl.DataFrame:
    return condition.entries(log)


@dataclass(frozen=True)
class SplitOrders(Windowed, OnLimit):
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

    def entries(self, log: EventLog) -> pl.DataFrame:
        found = self._amounts(log)
        events = _openings(log)[(found > 0) & (found < self.limit)]
        keys = [*_keys(log, self.by, events), case_currencies(log).gather(log.case[events])]
        entries = _entries(log, events, log.case_starts[log.case[events]], keys, self.within)
        units = np.round(found[entries["case"].to_numpy()] * _UNITS_PER_AMOUNT)
        return entries.with_columns(units=units.astype(np.int64))

    def found(self, entries: pl.DataFrame) -> Facts:
        rows, ends = _windows(entries, self.within)
        sums = np.append(0, np.cumsum(entries["units"].to_numpy()[rows]))
        totals = sums[ends] - sums[:-1]
        is_several = ends - np.arange(len(ends)) > 1
        reaches = totals >= round(self.limit * _UNITS_PER_AMOUNT)
        facts = _members(rows, ends, is_several & reaches)
        return facts | {"total": totals[facts["window"]]}

    def told(self, entries: pl.DataFrame, facts: Facts) -> pl.Series:
        currencies = entries[f"key {len(self.by)}"].gather(facts["row"])
        total = in_currencies(facts["total"] / _UNITS_PER_AMOUNT, currencies)
        group = _group_in_words(entries, facts, self.by, "cases")
        return joined(group, f". Each is under {self._limit()}; together they are ", total, ".")

    def words(self) -> str:
        return (
            f"is one of several cases{_same(self.by)} within {seconds_as_text(self.within)} "
            f"that are each under {self._limit()} and together reach it"
        )


@dataclass(frozen=True)
class TooMany(Windowed):
    """At least `times` cases begin within a time, or with `activities`, as many of those steps."""

    kind = "too_many"
    times: int
    within: Seconds
    by: Names | None = None
    activities: Names | None = None

    def check(self, log: EventLog) -> None:
        check_activities(log, self.activities)
        _check_groups(log, self.by or ())

    def entries(self, log: EventLog) -> pl.DataFrame:
        names = self.activities
        events = np.flatnonzero(events_of(log, *names)) if names else _openings(log)
        times = log.time[events] if names else log.case_starts
        return _entries(log, events, times, _keys(log, self.by or (), events), self.within)

    def found(self, entries: pl.DataFrame) -> Facts:
        rows, ends = _windows(entries, self.within)
        return _members(rows, ends, ends - np.arange(len(ends)) >= self.times)

    def told(self, entries: pl.DataFrame, facts: Facts) -> pl.Series:
        return joined(_group_in_words(entries, facts, self.by or (), self._noun()), ".")

    def words(self) -> str:
        return (
            f"is among {self.times:,} or more {self._noun()}{_same(self.by or ())} "
            f"within {seconds_as_text(self.within)}"
        )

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


def _entries(
    log: EventLog, events: Ints, times: Floats, keys: list[pl.Series], seconds: float
) -> pl.DataFrame:
    """A blank is in no group. Dates alone cannot show that events came within less than a day."""
    if seconds * 1e6 < DAY:
        times = np.where(has_only_a_date(log, events), np.nan, times)
    named = {f"key {place}": key for place, key in enumerate(keys or [pl.Series(events * 0)])}
    case = log.case[events]
    own = {"case": case, "case_id": log.case_ids.gather(case), "step": events - log.bounds[case]}
    return pl.DataFrame({**own, **named, "time": times}).drop_nulls().drop_nans("time")


def _windows(entries: pl.DataFrame, seconds: float) -> tuple[Ints, Ints]:
    """The entries' rows by group and time, and the end of the window that each of them opens."""
    # A group is named by its first row, which spares sorting the keys.
    table = entries.with_row_index("row").select(
        "row", "time", group=pl.min("row").over(pl.struct(GROUP).alias("key"))
    )
    table = table.sort("group", "time", "row")
    # Complex numbers sort by their real part first, which makes a key of two parts.
    order = table["group"].to_numpy() + 1j * table["time"].to_numpy()
    rows = table["row"].to_numpy().astype(np.int64)
    return rows, np.searchsorted(order, order + seconds * 1e6j, side="right")


def _members(rows: Ints, ends: Ints, is_full: Mask) -> Facts:
    """For each entry in a full window, its `row` and the earliest such window."""
    full, places = np.flatnonzero(is_full), np.arange(len(rows))
    windows = np.append(full, len(rows))[np.searchsorted(ends[full], places, side="right")]
    places = places[windows <= places]
    places = places[np.argsort(rows[places])]
    windows = windows[places]
    lasts = ends[windows] - 1
    facts = {"row": rows[places], "window": windows, "count": lasts - windows + 1}
    facts |= {"last": rows[lasts]}
    return facts | {
        f"member {n}": rows[np.minimum(windows + n, lasts)] for n in range(_NAMED_CASES)
    }


def _group_in_words(entries: pl.DataFrame, facts: Facts, by: Names, noun: str) -> pl.Series:
    first = facts["member 0"]
    shared: list[str | pl.Series] = []
    for place, column in enumerate(by):
        key = entries[f"key {place}"].gather(first).cast(pl.String)
        shared += [" and " if shared else " with ", f"{_column_in_words(column)} “", key, "”"]
    members = [facts[f"member {n}"] for n in range(_NAMED_CASES)]
    cases = [entries["case"].to_numpy()[rows] for rows in members]
    ids: list[str | pl.Series] = [entries["case_id"].gather(first)]
    for n in range(1, _NAMED_CASES):
        repeats = np.flatnonzero(np.any([cases[n] == other for other in cases[:n]], axis=0))
        ids.append((", " + entries["case_id"].gather(members[n])).scatter(repeats, None))
    more = pl.Series(["", " and more"]).gather((facts["count"] > _NAMED_CASES).astype(np.int32))
    times = entries["time"].to_numpy()
    span = lengths_of_time((times[facts["last"]] - times[first]) / 1e6)
    return joined("One of ", facts["count"], f" {noun}", *shared, " in ", span, ": ", *ids, more)
