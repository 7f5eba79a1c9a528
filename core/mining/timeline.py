"""Where each step of one case falls along an axis of time or of order."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ..log import EventLog, local_clock
from .case import case_steps, one_case

MOST_MARKS = 2000

PointedTo = Sequence[Sequence[int]]  # for each of a case's reasons, positions of events in the log


@dataclass(frozen=True, eq=False)
class Timeline:
    """`marks` has rows of `case_steps`, with `reasons`, `at` and, if a step lasts, `since`."""

    marks: pl.DataFrame
    by_time: bool
    offset: int | None  # minutes that the axis is ahead of UTC
    untimed: int  # steps that have no place on an axis of time
    covered: int  # steps left out because they lie next to a mark of the same activity


def step_reasons(log: EventLog, index: int, pointed_to: PointedTo) -> pl.Series:
    """For each step of the case, the numbers of the reasons that point to it: "1, 3", or null."""
    numbers: dict[int, list[str]] = {}
    for number, events in enumerate(pointed_to, start=1):
        for event in set(events):
            numbers.setdefault(event - int(log.bounds[index]), []).append(str(number))
    texts = pl.Series([", ".join(each) for each in numbers.values()], dtype=pl.String)
    blank = pl.repeat(None, int(log.case_lengths[index]), dtype=pl.String, eager=True)
    return (blank.scatter(list(numbers), texts) if numbers else blank).alias("reasons")


def case_timeline(
    log: EventLog, index: int, *, by_time: bool = True, pointed_to: PointedTo = ()
) -> Timeline:
    """By time, the axis keeps the first step's clock, so that distances on it are true waits."""
    case, steps = one_case(log, index), case_steps(log, index)
    steps = steps.with_columns(step_reasons(log, index, pointed_to))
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
    """One mark for each activity and stretch of the axis, and each that a reason points to."""
    at = pl.col("at").to_physical()
    stretches = MOST_MARKS
    while marks.height > MOST_MARKS and stretches:
        stretch = ((at - at.min()) / (at.max() - at.min() + 1) * stretches).floor()
        is_first = pl.struct("activity", stretch).is_first_distinct()
        marks = marks.filter(is_first | pl.col("reasons").is_not_null())
        stretches //= 2
    return marks
