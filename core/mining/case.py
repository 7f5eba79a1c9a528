"""One case as tables, each row set against the whole log."""

from datetime import datetime

import numpy as np
import polars as pl

from ..arrays import Ints
from ..log import EventLog, local_clock
from ..memo import per_log
from ..times import iso_text
from .dfg import activity_names, directly_follows
from .people import performer_names


@per_log
def one_case(log: EventLog, index: int) -> EventLog:
    """A log of this case alone."""
    return log.keep_cases(np.arange(log.n_cases) == index)


def find_cases(log: EventLog, text: str) -> Ints:
    """Positions: the case with this id, else all whose id holds the text in any capitals."""
    ids, wanted = log.case_ids, text.strip()
    for candidate in (text, wanted):
        if (exact := ids.index_of(candidate)) is not None:
            return np.array([exact])
    holding = ids.str.to_lowercase().str.contains(wanted.lower(), literal=True)
    return np.flatnonzero(holding.to_numpy())


def case_period(log: EventLog, index: int) -> tuple[datetime, datetime] | None:
    """The case's earliest and latest time, each on its own clock."""
    events = log.events[log.case_events(index)]
    moments = pl.concat(
        events.select(moment=name, clock=local_clock(name)) for name in ("start", "time")
    )
    clocks = moments.drop_nulls().sort("moment")["clock"]
    return (clocks[0], clocks[-1]) if len(clocks) else None


def case_values(log: EventLog, index: int, column: str) -> list[str]:
    """The different values that an attribute takes in the case, in order of appearance."""
    values = as_text(log.attributes[column][log.case_events(index)])
    return values.drop_nulls().unique(maintain_order=True).to_list()


def as_text(attribute: pl.Series) -> pl.Series:
    """An attribute with every digit, and no decimals on whole numbers."""
    text = attribute.cast(pl.String)
    return text.str.strip_suffix(".0") if attribute.dtype.is_float() else text


def case_steps(log: EventLog, index: int) -> pl.DataFrame:
    """One row a step, with names in place of codes and times as text on the step's own clock.

    `wait` and `work` are seconds. The attributes of `one_case` match it row for row.
    """
    case = one_case(log, index)
    return case.events.select(
        step=pl.int_range(1, pl.len() + 1),
        activity=activity_names(case, case.activity),
        performer=performer_names(case, case.resource),
        start=_clock_text("start"),
        time=_clock_text("time"),
        wait=pl.Series(case.wait, nan_to_null=True),
        work=pl.Series(case.work, nan_to_null=True),
        amount="amount",
        unfinished="unfinished",
        source_file=pl.col("source_file") + 1,
        source_row="source_row",
        start_row="start_row",
    )


def case_paths(log: EventLog, index: int) -> pl.DataFrame:
    """Which step came straight after which, in order of first appearance.

    `count` and `wait` are this case's; `log_cases` and `log_wait` are those of all the cases that
    take the path, this one included. Waits are medians, in seconds.
    """
    case = one_case(log, index)
    names = activity_names(case, case.activity)
    pairs = pl.DataFrame({"source": names[:-1], "target": names[1:]}).unique(maintain_order=True)
    ends = pairs.columns
    own = directly_follows(case).edges.select(*ends, "count", wait="median_wait")
    usual = directly_follows(log).edges.select(*ends, log_wait="median_wait", log_cases="cases")
    return pairs.join(own, on=ends, maintain_order="left").join(
        usual, on=ends, maintain_order="left"
    )


def case_performers(log: EventLog, index: int) -> pl.DataFrame:
    """Who did what, by performer in order of appearance. `performer` is null where none is named.

    `count` is this case's. In the whole log the activity was done `log_total` times, of which
    `log_count` by this performer.
    """
    own = log.events[log.case_events(index)]
    pairs = own.group_by("resource", "activity", maintain_order=True).agg(count=pl.len())
    table = (
        pairs.join(_log_performers(log), on=("resource", "activity"), maintain_order="left")
        .with_row_index()
        .sort(pl.col("index").min().over("resource"), "index")
    )
    return table.select(
        performer_names(log, table["resource"].to_numpy()).alias("performer"),
        activity_names(log, table["activity"].to_numpy()).alias("activity"),
        "count",
        "log_count",
        "log_total",
    )


@per_log
def _log_performers(log: EventLog) -> pl.DataFrame:
    pairs = log.events.group_by("resource", "activity").agg(log_count=pl.len())
    return pairs.with_columns(log_total=pl.col("log_count").sum().over("activity"))


def _clock_text(column: str) -> pl.Expr:
    text = iso_text(local_clock(column), pl.col(f"{column}_offset"))
    return text.str.replace("T", " ").str.replace(r"([+-]\d\d:\d\d)$", " $1")
