"""Days, weeks, months, quarters and years, and the one in which each case starts."""

from datetime import date
from typing import Literal

import numpy as np
import polars as pl

from ...errors import InputError
from ...formatting import day
from ...log import EventLog
from ...memo import per_log
from ...periods import case_days, is_far_off
from .entities import NEEDS_TIMES

Unit = Literal["day", "week", "month", "quarter", "year"]
EVERY: dict[Unit, str] = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y"}


def unit_for(days: pl.Series, *, most: int) -> Unit:
    """The shortest unit that cuts these days into no more than `most` periods."""
    return next((unit for unit in EVERY if len(periods_of(days, unit)) <= most), "year")


def periods_of(days: pl.Series, unit: Unit) -> pl.Series:
    """The first day of every period from the earliest of `days` to the latest."""
    if not days.count():
        return pl.Series("period", dtype=pl.Date)
    ends = pl.Series([days.min(), days.max()]).dt.truncate(EVERY[unit])
    return pl.date_range(ends[0], ends[1], EVERY[unit], eager=True).alias("period")


def period_name(period: date, unit: Unit) -> str:
    return {
        "day": day(period),
        "week": f"Week of {day(period)}",
        "month": f"{period:%b %Y}",
        "quarter": f"Q{(period.month + 2) // 3} {period.year}",
        "year": str(period.year),
    }[unit]


@per_log
def case_periods(log: EventLog, unit: Unit) -> pl.Series:
    """The period in which each case starts; null without a time, or with a stray one."""
    if not log.has_times:
        raise InputError(NEEDS_TIMES)
    is_stray = np.logical_or.reduceat(is_far_off(log), log.bounds[:-1])
    days = case_days(log)[0]
    if (~is_stray & ~np.isnat(days)).any():
        days = np.where(is_stray, np.datetime64("NaT"), days)
    return pl.Series("period", days).dt.truncate(EVERY[unit])
