"""When in the week steps happen, on each step's own clock."""

import calendar
from typing import Literal, get_args

import numpy as np
import polars as pl

from ..arrays import Ints
from ..errors import not_found
from ..log import NOBODY, EventLog
from ..memo import per_log
from ..periods import DAY, HOUR, weekday_of

Doers = Literal["people", "others", "all"]  # others: system accounts, and no performer
WEEKDAYS = tuple(calendar.day_name)
NO_HOUR = 24  # midnight exactly is a date without a time of day
_SLOTS = NO_HOUR + 1


@per_log
def week_counts(log: EventLog, by: Doers) -> Ints:
    """Steps by weekday, from Monday, and hour. Column `NO_HOUR` has those with only a date."""
    slots = _slots_by(log, by)
    return np.bincount(slots[slots >= 0], minlength=7 * _SLOTS).reshape(7, _SLOTS)


def week_table(log: EventLog, by: Doers) -> pl.DataFrame:
    """`weekday`, `hour` and `steps`. The hour is null for steps that have only a date."""
    return pl.DataFrame(
        {
            "weekday": np.repeat(WEEKDAYS, _SLOTS),
            "hour": [*range(NO_HOUR), None] * 7,
            "steps": week_counts(log, by).ravel(),
        }
    ).filter(pl.col("hour").is_not_null() | (pl.col("steps") > 0))


def cases_at(log: EventLog, by: Doers, weekday: int, hour: int) -> Ints:
    return np.unique(log.case[_slots_by(log, by) == weekday * _SLOTS + hour])


def _slots_by(log: EventLog, by: Doers) -> Ints:
    if by not in get_args(Doers):
        raise not_found("kind of performer", by, get_args(Doers))
    if by == "all":
        return _slots(log)
    return np.where((log.person != NOBODY) == (by == "people"), _slots(log), -1)


@per_log
def _slots(log: EventLog) -> Ints:
    """Each event's cell of `week_counts`, or -1 without a time."""
    known = ~np.isnan(log.local_time)
    days, since_midnight = np.divmod(np.where(known, log.local_time, 0).astype(np.int64), DAY)
    hour = np.where(since_midnight, since_midnight // HOUR, NO_HOUR)
    return np.where(known, weekday_of(days) * _SLOTS + hour, -1).astype(np.int16)
