"""Pieces of evidence, written for many cases at once."""

import numpy as np
import polars as pl

from ..amounts import case_amounts, case_currencies
from ..arrays import Floats, Ints, Mask
from ..log import EventLog, local_clock
from ..mining.dfg import activity_names
from ..mining.people import performer_names
from ..periods import DAY

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))


def joined(*parts: str | pl.Series | Ints) -> pl.Series:
    """Row by row. At least one part must be a column."""
    columns = (pl.lit(part if isinstance(part, str) else pl.Series(part)) for part in parts)
    return pl.select(evidence=pl.concat_str(columns, ignore_nulls=True)).to_series()


def has_only_a_date(log: EventLog, events: Ints) -> Mask:
    """Midnight exactly is a date without a time of day."""
    return np.asarray(log.local_time[events] % DAY == 0)


def step_names(log: EventLog, events: Ints) -> pl.Series:
    return activity_names(log, log.activity[events])


def performers(log: EventLog, events: Ints) -> pl.Series:
    return performer_names(log, log.resource[events])


def steps(log: EventLog, events: Ints, *, performer: bool = True) -> pl.Series:
    """As in `“Pay” (step 4, Ann, Mon 4 Mar 2024 10:15)`."""
    clock = pl.col("clock")
    moments = log.events.select("time", "time_offset")[events].select(clock=local_clock())
    time_of_day = pl.when(clock != clock.dt.truncate("1d")).then(clock.dt.strftime(" %H:%M"))
    when = moments.select(clock.dt.strftime(", %a %-d %b %Y") + time_of_day.fill_null(""))
    place = events - log.bounds[log.case[events]] + 1
    who = ", " + performers(log, events) if performer else ""
    return joined("“", step_names(log, events), "” (step ", place, who, when.to_series(), ")")


def figures(values: Floats) -> pl.Series:
    """As `formatting.money` writes them.

    >>> figures(np.array([-1234.5, 100.0, 0.07])).to_list()
    ['-1,234.50', '100', '0.07']
    """
    cents = pl.lit(pl.Series(np.abs(values) * 100)).round().cast(pl.Int128, strict=False)
    backwards = (cents // 100).cast(pl.String).str.reverse()
    whole = backwards.str.replace_all(r"(\d{3})", "$1,").str.strip_suffix(",").str.reverse()
    part = ("." + (cents % 100).cast(pl.String).str.zfill(2)).str.strip_suffix(".00")
    sign = pl.when(pl.lit(pl.Series(values < 0))).then(pl.lit("-")).otherwise(pl.lit(""))
    return pl.select(sign + whole + part).to_series()


def amounts(log: EventLog, cases: Ints, values: Floats | None = None) -> pl.Series:
    """The cases' own amounts, or `values`, in the cases' currencies."""
    shown = case_amounts(log)[cases] if values is None else values
    return in_currencies(shown, case_currencies(log).gather(cases))


def in_currencies(values: Floats, currencies: pl.Series) -> pl.Series:
    return joined(figures(values), " ", currencies).str.strip_chars_end()


def lengths_of_time(seconds: Floats) -> pl.Series:
    """
    >>> lengths_of_time(np.array([5.0, 60, 5400])).to_list()
    ['5 seconds', '1 minute', '1.5 hours']
    """
    unit = sum((seconds < size).astype(np.int32) for _, size in _UNITS)
    sizes = np.array([*(size for _, size in _UNITS), 1])
    names = pl.Series([*(name for name, _ in _UNITS), "second"]).gather(unit)
    count = pl.Series(seconds / sizes[unit]).round(1).cast(pl.String).str.strip_suffix(".0")
    return joined(count, " ", names, pl.Series(["s", ""]).gather((count == "1").cast(pl.Int32)))
