"""Where each step of one case falls along an axis of time or of order."""

from dataclasses import dataclass

import polars as pl

from ..log import EventLog, local_clock
from .case import case_steps, one_case

MOST_MARKS = 2000


@dataclass(frozen=True, eq=False)
class Timeline:
    """`marks` has rows of `case_steps`, with `at` and, for a step that lasts, `since`."""

    marks: pl.DataFrame
    by_time: bool
    offset: int | None  # minutes that the axis is ahead of UTC
    untimed: int  # steps that have no place on an axis of time
    covered: int  # steps left out because they lie next to a mark of the same activity


def case_timeline(log: EventLog, index: int, *, by_time: bool = True) -> Timeline:
    """By time, the axis keeps the first step's clock, so that distances on it are true waits."""
    case, steps = one_case(log, index), case_steps(log, index)
    by_time = by_time and case.has_times
    offset = case.events["time_offset"].drop_nulls().first() if by_time else None
    if by_time:
        one_clock = case.events.with_columns(
            time_offset=pl.lit(offset, pl.Int16), start_offset=pl.lit(offset, pl.Int16)
        )
        places = one_clock.select(
            at=local_clock(),
            since=pl.when(pl.col("start") < pl.col("time")).then(local_clock("start")),
        )
    else:
        places = steps.select(at="step", since=None)
    placed = steps.hstack(places).drop_nulls("at")
    marks = _thinned(placed)
    return Timeline(
        marks=marks,
        by_time=by_time,
        offset=offset if isinstance(offset, int) else None,
        untimed=steps.height - placed.height,
        covered=placed.height - marks.height,
    )


def _thinned(marks: pl.DataFrame) -> pl.DataFrame:
    """One mark for each activity and stretch of the axis, so that a lone step always stays."""
    at = pl.col("at").to_physical()
    stretches = MOST_MARKS
    while marks.height > MOST_MARKS and stretches:
        stretch = ((at - at.min()) / (at.max() - at.min() + 1) * stretches).floor()
        marks = marks.filter(pl.struct("activity", stretch).is_first_distinct())
        stretches //= 2
    return marks
