"""The directly-follows graph: which step comes straight after which, how often and how soon."""

from dataclasses import replace

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..log import EventLog
from ..memo import per_log
from .graph import ProcessGraph
from .shortcuts import find_shortcuts


@per_log
def directly_follows(log: EventLog) -> ProcessGraph:
    """Every pair of consecutive steps in the log, with its counts and waiting times."""
    graph = ProcessGraph(n_cases=log.n_cases, activities=_activities(log), edges=_edges(log))
    return replace(graph, shortcuts=find_shortcuts(log, graph.link_counts()))


def activity_names(log: EventLog, codes: Ints) -> pl.Series:
    return pl.Series(log.activities, dtype=pl.String).gather(codes)


def _activities(log: EventLog) -> pl.DataFrame:
    size = len(log.activities)
    table = _summarised(log.activity, log.case, log.work if log.has_starts else None, "work")
    return table.select(
        activity_names(log, table["key"].to_numpy()).alias("activity"),
        "count",
        "cases",
        pl.Series("starts", np.bincount(log.activity[log.bounds[:-1]], minlength=size)),
        pl.Series("ends", np.bincount(log.activity[log.bounds[1:] - 1], minlength=size)),
        pl.col("^.*_work$"),
    ).sort("count", descending=True, maintain_order=True)


def _edges(log: EventLog) -> pl.DataFrame:
    size = len(log.activities)
    follows = ~log.is_first[1:]
    pair = (log.activity[:-1].astype(np.int64) * size + log.activity[1:])[follows]
    waits = log.wait[1:][follows] if log.has_times else None
    table = _summarised(pair, log.case[1:][follows], waits, "wait")
    source, target = np.divmod(table["key"].to_numpy(), size)
    return table.select(
        activity_names(log, source).alias("source"),
        activity_names(log, target).alias("target"),
        pl.exclude("key"),
    ).sort("count", descending=True, maintain_order=True)


def _summarised(key: Ints, case: Ints, seconds: Floats | None, name: str) -> pl.DataFrame:
    """One row a key, in its order: how often, in how many cases, and how long."""
    rows = pl.DataFrame({"key": key, "case": case})
    time = pl.col("seconds")
    times = {
        f"median_{name}": time.median(),
        f"mean_{name}": time.mean(),
        f"max_{name}": time.max(),
        f"total_{name}": pl.when(time.count() > 0).then(time.sum()),
    }
    counts = {"count": pl.len().cast(pl.Int64), "cases": pl.col("case").n_unique().cast(pl.Int64)}
    if seconds is None:
        unknown = dict.fromkeys(times, pl.lit(None, pl.Float64))
        return rows.group_by("key").agg(**counts).with_columns(**unknown).sort("key")
    rows = rows.with_columns(seconds=pl.Series(seconds, nan_to_null=True))
    return rows.group_by("key").agg(**counts, **times).sort("key")
