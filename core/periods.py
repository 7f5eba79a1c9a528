"""The period that a log covers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Mask
from .log import EventLog, local_clock
from .memo import per_log

Days = NDArray[np.datetime64]
HOUR = 3_600_000_000  # in the microseconds of `EventLog.time`
DAY = 24 * HOUR
USUAL_PERIOD = (0.05, 0.95)  # as quantiles of the times
Limits = tuple[float, float]


def weekday_of(days: NDArray[Any]) -> NDArray[Any]:
    """Monday is 0, for days since 1970, which began on a Thursday."""
    return np.asarray((days + 3) % 7)


@per_log
def is_far_off(log: EventLog) -> Mask:
    """Events more than a year, and more than the usual period's own length, outside that period.

    The usual period holds the middle 90% of the times.
    """
    known = log.time[~np.isnan(log.time)]
    if not len(known):
        return np.zeros(log.n_events, dtype=bool)
    low = float(np.quantile(known, USUAL_PERIOD[0], method="higher"))
    high = float(np.quantile(known, USUAL_PERIOD[1], method="lower"))
    return is_outside(log, far_off_limits(low, high))


def far_off_limits(low: float, high: float) -> Limits:
    margin = max(366 * DAY, high - low)
    return min(low, high) - margin, max(low, high) + margin


def is_outside(log: EventLog, limits: Limits) -> Mask:
    low, high = limits
    return np.asarray((log.time < low) | (log.time > high) | (log.start < low) | (log.start > high))


@per_log
def case_days(log: EventLog) -> tuple[Days, Days]:
    """The first and the last day of each case, on the local clock; NaT where it has no times."""
    clocks = log.events.select(local_clock(), local_clock("start"))
    time, start = (clock.dt.date().to_numpy() for clock in clocks)
    firsts = log.bounds[:-1]
    return np.fmin.reduceat(np.fmin(time, start), firsts), np.fmax.reduceat(
        np.fmax(time, start), firsts
    )
