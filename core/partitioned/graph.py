"""The process graph of a partitioned log: each partition's own, added up."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from ..log import EventLog
from ..mining.dfg import directly_follows
from ..mining.graph import ProcessGraph
from ..mining.heuristic import returns_in
from ..mining.merged import MergedGraph
from ..mining.shortcuts import cases_lacking, shortcut_candidates, shortcuts_of
from .joining import codes_among
from .log import PartitionedLog
from .ranks import SIZE, values_at_ranks

_BANDS_A_DOUBLING = 16


def merged_graph(log: PartitionedLog) -> MergedGraph:
    activities, edges, returns = zip(*log.gather(_tables, doing="Counting the paths"), strict=True)
    middles = values_at_ranks(
        log, partial(_seconds, log.activities), low=(SIZE - 1) // 2, high=SIZE // 2
    )

    def code(column: str) -> pl.Expr:
        return pl.col(column).cast(pl.Enum(log.activities)).to_physical().cast(pl.Int64)

    pair = code("source") * len(log.activities) + code("target")
    graph = ProcessGraph(
        n_cases=log.n_cases,
        activities=_added(
            pl.concat(activities), ["activity"], "work", -1 - code("activity"), middles
        ),
        edges=_added(pl.concat(edges), ["source", "target"], "wait", pair, middles),
    )
    if candidates := shortcut_candidates(graph.link_counts()):
        lacking = log.gather(cases_lacking, candidates, doing="Finding shortcuts")
        graph = replace(graph, shortcuts=shortcuts_of(candidates, pl.concat(lacking)))
    return MergedGraph(graph, pl.concat(returns).group_by("source", "target").sum(), log.has_times)


def _tables(log: EventLog) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    graph = directly_follows(log)
    return graph.activities, graph.edges, returns_in(log)


def _seconds(activities: tuple[str, ...], log: EventLog) -> pl.DataFrame:
    """Waits are grouped by their pair of activities, and working times, below 0, by their own."""
    code = codes_among(log, activities).astype(np.int64)
    waits = pl.DataFrame({"group": np.roll(code, 1) * len(activities) + code, "value": log.wait})
    work = [pl.DataFrame({"group": -1 - code, "value": log.work})] if log.has_starts else []
    band = (pl.col("value").log1p() / np.log(2) * _BANDS_A_DOUBLING).cast(pl.Int16)
    return pl.concat([waits, *work]).drop_nans("value").with_columns(band=band)


def _added(
    parts: pl.DataFrame, keys: list[str], time: str, group: pl.Expr, middles: pl.DataFrame
) -> pl.DataFrame:
    total, low, high = pl.col(f"total_{time}"), pl.col("low"), pl.col("high")
    added = parts.group_by(keys).agg(
        pl.selectors.integer().sum(),
        pl.col(f"max_{time}").max(),
        pl.when(total.count() > 0).then(total.sum()),
    )
    added = added.with_columns(group=group).join(middles, on="group", how="left")
    added = added.with_columns(
        (low + (high - low) / 2).alias(f"median_{time}"), (total / SIZE).alias(f"mean_{time}")
    )
    return added.select(parts.columns).sort(pl.col("count").neg(), *keys)
