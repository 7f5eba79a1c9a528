"""Work at unusual times, on each step's own clock."""

import re
from dataclasses import dataclass
from datetime import date, time

import numpy as np
import polars as pl

from ..arrays import Ints
from ..errors import InputError, not_found
from ..formatting import counted, listed, quoted
from ..log import NOBODY, EventLog
from ..periods import DAY, weekday_of
from .condition import check_activities, events_of
from .phrases import joined, steps
from .proven import Facts, Proven, either, require
from .values import Names

WEEK = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DAY_ZERO = date(1970, 1, 1)


@dataclass(frozen=True)
class _OnTheClock(Proven):
    """Only people's steps count, unless the log names no performers or `people_only` is off."""

    activities: Names | None = None
    people_only: bool = True

    def check(self, log: EventLog) -> None:
        check_activities(log, self.activities)
        require(log.has_times, "times")

    def _moments(self, log: EventLog) -> tuple[Ints, Ints, Ints]:
        """The events that count, their days since 1970, and microseconds since midnight."""
        counts = ~np.isnan(log.local_time)
        if self.activities:
            counts &= events_of(log, *self.activities)
        if self.people_only and (log.resources or log.roles.resource):
            counts &= log.person != NOBODY
        events = np.flatnonzero(counts)
        return events, *np.divmod(log.local_time[events].astype(np.int64), DAY)

    def _subject(self) -> str:
        return either(self.activities) if self.activities else "a step"


@dataclass(frozen=True)
class OutsideHours(_OnTheClock):
    """From `start` up to `end` on `days` is inside. A shift past midnight is of its first day."""

    kind = "outside_hours"
    start: str = "07:00"
    end: str = "19:00"
    days: Names = WEEK[:5]

    def __post_init__(self) -> None:
        for name in ("start", "end"):
            if isinstance(value := getattr(self, name), time):  # TOML's own 07:00:00
                object.__setattr__(self, name, f"{value:%H:%M}")
        super().__post_init__()

    def validate(self) -> None:
        if _since_midnight(self.start) == _since_midnight(self.end):
            raise InputError('start and end are the same. For whole days use "00:00" and "24:00".')
        object.__setattr__(
            self, "days", tuple(sorted(set(map(_weekday, self.days)), key=WEEK.index))
        )

    def facts(self, log: EventLog) -> Facts:
        events, days, clock = self._moments(log)
        start, end = _since_midnight(self.start), _since_midnight(self.end)
        is_working = np.isin(WEEK, self.days)
        today, yesterday = is_working[weekday_of(days)], is_working[weekday_of(days - 1)]
        if start < end:
            inside = today & (((clock >= start) & (clock < end)) | (clock == 0))
        else:
            inside = (today & ((clock >= start) | (clock == 0))) | (yesterday & (clock < end))
        return {"case": log.case[events[~inside]], "event": events[~inside]}

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        return joined(steps(log, facts["event"]), f" was outside {self._hours()}.")

    def words(self) -> str:
        return f"has {self._subject()} outside {self._hours()}"

    def _hours(self) -> str:
        first, last = WEEK.index(self.days[0]), WEEK.index(self.days[-1])
        is_a_run = len(self.days) == last - first + 1 > 2
        days = f"{WEEK[first]} to {WEEK[last]}" if is_a_run else listed(self.days, most=7)
        return f"{self.start} to {self.end}, {days}"


def _since_midnight(text: str) -> int:
    match = re.fullmatch(r"([0-9]{1,2})(?::([0-5][0-9]))?", text.strip())
    if not match or (minutes := int(match[1]) * 60 + int(match[2] or 0)) > 24 * 60:
        raise InputError(f'start and end take a time such as "07:30", not {quoted(text)}.')
    return minutes * 60_000_000


def _weekday(name: str) -> str:
    for day in WEEK:
        if len(name) > 1 and day.casefold().startswith(name.casefold()):
            return day
    raise not_found("weekday", name, WEEK)


@dataclass(frozen=True)
class OnHoliday(_OnTheClock):
    """On one of `dates`, or on a public holiday of `country`, such as "NL" or "US-CA"."""

    kind = "holiday"
    country: str | None = None
    dates: Names | None = None

    def __post_init__(self) -> None:
        if self.dates is not None:
            given = self.dates if isinstance(self.dates, list | tuple | set) else [self.dates]
            object.__setattr__(self, "dates", [str(day) for day in given])
        super().__post_init__()

    def validate(self) -> None:
        if not (self.country or self.dates):
            raise InputError('Give a country, such as "NL", or a list of dates.')
        self._holidays(set())

    def facts(self, log: EventLog) -> Facts:
        events, days, _ = self._moments(log)
        hit = np.isin(days, list(self._holidays(_years(days))))
        return {"case": log.case[events[hit]], "event": events[hit], "day": days[hit]}

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        names = pl.Series(facts["day"]).replace_strict(self._holidays(_years(facts["day"])))
        return joined(steps(log, facts["event"]), " was on ", names, ".")

    def words(self) -> str:
        public = [f"a public holiday of {self.country}"] if self.country else []
        own = [f"a listed holiday ({counted(len(self.dates), 'day')})"] if self.dates else []
        return f"has {self._subject()} on {listed(public + own, 'or')}"

    def _holidays(self, years: set[int]) -> dict[int, str]:
        """Days since 1970 -> what to call them."""
        names = dict.fromkeys(map(_day, self.dates or ()), "a listed holiday")
        if self.country:
            names |= _public_holidays(self.country, years)
        return {(day - _DAY_ZERO).days: name for day, name in names.items()}


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"dates takes days such as 2024-12-25, not {quoted(text)}.") from None


def _years(days: Ints) -> set[int]:
    years = np.unique(days).astype("datetime64[D]").astype("datetime64[Y]").astype(int) + 1970
    return {year for year in years.tolist() if 1 < year < 9999}


def _public_holidays(place: str, years: set[int]) -> dict[date, str]:
    import holidays

    country, _, region = place.strip().upper().partition("-")
    try:
        # Without a language, the names would follow the machine's locale.
        found = holidays.country_holidays(country, region or None, years, language="en_US")
    except (NotImplementedError, TypeError):
        raise InputError(
            f"No holidays are known for {quoted(place)}. Give an ISO code such as "
            '"NL" or "US-CA", or list the dates.'
        ) from None
    return dict(found)
