"""A log at a glance."""

import math
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import numpy as np
import polars as pl

from ..amounts import amount_totals
from ..arrays import Floats, Ints
from ..formatting import MISSING, day
from ..log import EventLog, local_clock
from ..memo import per_log
from ..periods import is_far_off
from .variants import find_variants

# The longest period, in days, that each unit is used for.
_UNITS = ((3, "hour", "1h"), (120, "day", "1d"), (900, "week", "1w"), (5000, "month", "1mo"))
_DURATION_EDGES = (
    1,
    60,
    600,
    3600,
    6 * 3600,
    *(86400 * d for d in (1, 3, 7, 14, 30, 90, 180, 365)),
)


@dataclass(frozen=True, kw_only=True)
class Summary:
    cases: int
    events: int
    activities: int
    variants: int
    start_activities: dict[str, int]
    end_activities: dict[str, int]
    first_time: datetime | None  # on the local clock
    last_time: datetime | None
    median_seconds: float
    total_amount: dict[str, float]  # by currency, each case counted once

    def period_in_words(self) -> str:
        return f"{day(self.first_time)} to {day(self.last_time)}" if self.first_time else MISSING

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON values."""
        return asdict(self) | {
            "first_time": self.first_time and self.first_time.isoformat(),
            "last_time": self.last_time and self.last_time.isoformat(),
            "median_seconds": None if math.isnan(self.median_seconds) else self.median_seconds,
        }


@per_log
def summarize(log: EventLog) -> Summary:
    """Counts, period and total amount."""
    clocks = local_clock(), local_clock("start")
    first, last = log.events.select(
        first=pl.min_horizontal(clock.min() for clock in clocks),
        last=pl.max_horizontal(clock.max() for clock in clocks),
    ).row(0)
    durations = log.case_durations[~np.isnan(log.case_durations)]
    return Summary(
        cases=log.n_cases,
        events=log.n_events,
        activities=len(log.activities),
        variants=len(find_variants(log)),
        start_activities=_counts(log, log.bounds[:-1]),
        end_activities=_counts(log, log.bounds[1:] - 1),
        first_time=first,
        last_time=last,
        median_seconds=float(np.median(durations)) if len(durations) else math.nan,
        total_amount=amount_totals(log),
    )


@per_log
def events_over_time(log: EventLog) -> tuple[str, pl.DataFrame]:
    """The unit, and the `events` in each `period` of it. Far-off dates are left out."""
    clock = log.events.select(period=local_clock()).filter(~is_far_off(log)).drop_nulls()
    days = clock.select((pl.col("period").max() - pl.col("period").min()).dt.total_days()).item()
    unit, every = next(((u, e) for most, u, e in _UNITS if (days or 0) <= most), ("year", "1y"))
    periods = clock.group_by(pl.col("period").dt.truncate(every))
    return unit, periods.agg(events=pl.len()).sort("period")


@per_log
def duration_bands(log: EventLog) -> pl.DataFrame:
    """The `cases` that last from `shortest` up to `longest` seconds, in bands that people use."""
    edges: Floats = np.array([0, *_DURATION_EDGES, np.inf])
    cases = np.histogram(log.case_durations[~np.isnan(log.case_durations)], edges)[0]
    bands = pl.DataFrame({"shortest": edges[:-1], "longest": edges[1:], "cases": cases})
    used = np.flatnonzero(cases)
    return bands[int(used[0]) : int(used[-1]) + 1] if len(used) else bands.clear()


def _counts(log: EventLog, events: Ints) -> dict[str, int]:
    counts = np.bincount(log.activity[events], minlength=len(log.activities))
    order = np.argsort(-counts, kind="stable")
    return {log.activities[code]: int(counts[code]) for code in order if counts[code]}
