"""The period that a log covers."""

import numpy as np

from .arrays import Mask
from .log import EventLog
from .memo import per_log

DAY = 86_400_000_000  # in the microseconds of `EventLog.time`


@per_log
def is_far_off(log: EventLog) -> Mask:
    """Events more than a year, and more than the usual period's own length, outside that period.

    The usual period holds the middle 90% of the times.
    """
    known = log.time[~np.isnan(log.time)]
    if not len(known):
        return np.zeros(log.n_events, dtype=bool)
    low = float(np.quantile(known, 0.05, method="higher"))
    high = float(np.quantile(known, 0.95, method="lower"))
    margin = max(366 * DAY, high - low)
    low, high = min(low, high) - margin, max(low, high) + margin
    return np.asarray((log.time < low) | (log.time > high) | (log.start < low) | (log.start > high))
