"""The event log: immutable, sorted once, with activities and performers as integer codes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from .arrays import Floats, Ints, Mask, ranges, run_starts
from .errors import InputError, not_found
from .formatting import counted, quoted
from .roles import Roles

if TYPE_CHECKING:
    import pandas as pd

    from .conditions.condition import Condition

NOBODY = -1

EVENT_SCHEMA: Mapping[str, pl.DataType] = {
    "case": pl.Int32(),  # position in `case_ids`
    "activity": pl.Int32(),  # position in `activities`
    "resource": pl.Int32(),  # position in `resources`, or NOBODY
    "time": pl.Datetime("us"),  # in UTC; as written where the file names no offset
    "time_offset": pl.Int16(),  # minutes that the local clock is ahead; null where not named
    "start": pl.Datetime("us"),  # when work on the step began, where that is known
    "start_offset": pl.Int16(),
    "amount": pl.Float64(),
    "unfinished": pl.Boolean(),  # begun and never completed
    "source_file": pl.UInt16(),  # position among the files read as one log
    "source_row": pl.UInt32(),  # as a spreadsheet numbers it; in XML, the nth event
    "start_row": pl.UInt32(),  # the source row of a start that was folded into this step
}


def id_sort_keys(column: str) -> list[pl.Expr]:
    """The order of a log's cases: shorter ids first, so 2 before 10, then by their letters."""
    return [pl.col(column).str.len_bytes(), pl.col(column)]


def local_clock(column: str = "time") -> pl.Expr:
    """`time` or `start` of `EventLog.events` as the clock on the wall showed it."""
    offset = pl.col(f"{column}_offset").fill_null(0)
    return pl.col(column) + pl.duration(minutes=offset, time_unit="us")


@dataclass(frozen=True, eq=False, repr=False)
class EventLog:
    """Events grouped by case, in order within each case. Every case has at least one event.

    `events` has the columns of `EVENT_SCHEMA`. `attributes` has the file's other columns, row for
    row, as numbers or text; it has no columns, and so no rows, where the file has no others.
    Arrays named `case_*` have one value a case; the other arrays have one an event.
    """

    events: pl.DataFrame
    attributes: pl.DataFrame
    case_ids: pl.Series
    activities: tuple[str, ...]  # sorted, and each occurs
    resources: tuple[str, ...]  # sorted, and each occurs
    roles: Roles
    # `amount` and `currency` of each case, once steps that carried them may have been cut out.
    fixed_amounts: pl.DataFrame | None = None
    memo: dict[str, Any] = field(default_factory=dict, init=False)  # see `core.memo`

    def __repr__(self) -> str:
        return f"<EventLog: {counted(self.n_cases, 'case')}, {counted(self.n_events, 'event')}>"

    @property
    def n_cases(self) -> int:
        return len(self.case_ids)

    @property
    def n_events(self) -> int:
        return self.events.height

    @property
    def has_times(self) -> bool:
        return self.events["time"].null_count() < self.n_events

    @property
    def has_starts(self) -> bool:
        return self.events["start"].null_count() < self.n_events

    @property
    def has_amounts(self) -> bool:
        table = self.events if self.fixed_amounts is None else self.fixed_amounts
        return table["amount"].count() > 0

    @cached_property
    def case(self) -> Ints:
        return self.events["case"].to_numpy()

    @cached_property
    def activity(self) -> Ints:
        return self.events["activity"].to_numpy()

    @cached_property
    def resource(self) -> Ints:
        return self.events["resource"].to_numpy()

    @cached_property
    def person(self) -> Ints:
        """`resource`, with system accounts and placeholders turned into NOBODY."""
        systems = set(self.roles.system_accounts)
        people = [NOBODY if name in systems else code for code, name in enumerate(self.resources)]
        return np.array([*people, NOBODY], dtype=np.int32)[self.resource]

    @cached_property
    def is_first(self) -> Mask:
        """True for the event that opens its case."""
        return run_starts(self.case)

    @cached_property
    def bounds(self) -> Ints:
        """Case `c` holds the events `bounds[c]` up to, but without, `bounds[c + 1]`."""
        return np.append(np.flatnonzero(self.is_first), self.n_events)

    @cached_property
    def case_lengths(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def time(self) -> Floats:
        """Whole microseconds since 1970 in UTC, NaN where missing."""
        return self._microseconds(pl.col("time"))

    @cached_property
    def local_time(self) -> Floats:
        """`time` on the event's own clock: for hours, weekdays and dates, never for waits."""
        return self._microseconds(local_clock())

    @cached_property
    def start(self) -> Floats:
        """When each step began: its start where that is known, else its `time`."""
        return self._microseconds(pl.coalesce("start", "time")) if self.has_starts else self.time

    @cached_property
    def wait(self) -> Floats:
        """Seconds from the end of the previous step to the start of this one.

        Zero where the two overlap; NaN for a case's first step or where a time is missing.
        """
        wait = np.full(self.n_events, np.nan)
        wait[1:] = np.maximum(self.start[1:] - self.time[:-1], 0) / 1e6
        wait[self.is_first] = np.nan
        return wait

    @cached_property
    def work(self) -> Floats:
        """Seconds from each step's start to its end; NaN without both, or if it ends first."""
        seconds = self._microseconds(pl.col("time") - pl.col("start")) / 1e6
        return np.where(seconds >= 0, seconds, np.nan)

    @cached_property
    def case_starts(self) -> Floats:
        return np.asarray(np.fmin.reduceat(np.fmin(self.start, self.time), self.bounds[:-1]))

    @cached_property
    def case_ends(self) -> Floats:
        return np.asarray(np.fmax.reduceat(np.fmax(self.start, self.time), self.bounds[:-1]))

    @cached_property
    def case_durations(self) -> Floats:
        """Seconds from each case's earliest time to its latest."""
        return (self.case_ends - self.case_starts) / 1e6

    def to_pandas(self) -> "pd.DataFrame":
        """One row an event, with the columns that `convert` writes."""
        from .writing.event_table import event_table  # which itself needs this module

        return event_table(self).to_pandas()

    def case_index(self, case_id: str) -> int:
        index = self.case_ids.index_of(case_id)
        if index is None:
            raise InputError(f"There is no case {quoted(case_id)} in this log. Check the id.")
        return index

    def case_events(self, index: int) -> slice:
        return slice(int(self.bounds[index]), int(self.bounds[index + 1]))

    def activity_code(self, name: str) -> int:
        if name not in self.activities:
            raise not_found("activity", name, self.activities)
        return self.activities.index(name)

    def where(self, *filters: "Condition") -> "EventLog":
        """The log after these filters, in turn. Raises InputError if they leave no case."""
        from .conditions.filtering import in_scope  # conditions themselves need this module

        return in_scope(self, filters).log

    def keep_cases(self, keep: Mask) -> "EventLog":
        """The log with only the marked cases."""
        return self if keep.all() else self.keep_events(np.repeat(keep, self.case_lengths))

    def take_cases(self, cases: Ints) -> "EventLog":
        """The same for these positions, which rise. Its time goes by what is taken, not the log."""
        return self._with_events(ranges(self.bounds[cases], self.case_lengths[cases]))

    def keep_events(self, keep: Mask) -> "EventLog":
        """The log with only the marked events. Codes are renumbered: match logs by name."""
        return self if keep.all() else self._with_events(keep)

    def _with_events(self, keep: Mask | Ints) -> "EventLog":
        def kept(table: pl.DataFrame) -> pl.DataFrame:
            return table.filter(pl.Series(keep)) if keep.dtype == bool else table[keep]

        case, cases = _renumbered(self.case[keep], self.n_cases)
        activity, activities = _renumbered(self.activity[keep], len(self.activities))
        resource, resources = _renumbered(self.resource[keep], len(self.resources))
        return replace(
            self,
            events=kept(self.events.drop("case", "activity", "resource"))
            .with_columns(case=case, activity=activity, resource=resource)
            .select(self.events.columns),
            attributes=kept(self.attributes) if self.attributes.width else self.attributes,
            case_ids=self.case_ids.gather(cases),
            fixed_amounts=None if self.fixed_amounts is None else self.fixed_amounts[cases],
            activities=tuple(self.activities[code] for code in activities.tolist()),
            resources=tuple(self.resources[code] for code in resources.tolist()),
        )

    def _microseconds(self, value: pl.Expr) -> Floats:
        return self.events.select(value.to_physical().cast(pl.Float64)).to_series().to_numpy()


def _renumbered(codes: Ints, size: int) -> tuple[pl.Series, Ints]:
    """Codes without gaps, and the old code of each new one. NOBODY stays as it is."""
    used = np.zeros(size + 1, dtype=bool)
    used[codes[:10_000]] = True
    if not used[:size].all():
        used[codes] = True
    if used[:size].all():
        return pl.Series(codes, dtype=pl.Int32), np.arange(size)
    new = np.cumsum(used, dtype=np.int32) - 1
    new[NOBODY] = NOBODY
    return pl.Series(new[codes], dtype=pl.Int32), np.flatnonzero(used[:size])
