"""The heuristic miner of Weijters, van der Aalst and Alves de Medeiros, on the graph's counts.

The net equals pm4py's with its pre-cleaning off: that step erases the rare paths that an auditor
looks for. It is derived here because importing pm4py takes longer than mining most logs.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from ..errors import InputError
from ..log import EventLog
from ..memo import per_log
from .dfg import activity_names, directly_follows
from .graph import ProcessGraph
from .merged import MergedGraph, graph_of

DEPENDENCY = 0.5
SHORT_LOOPS = 0.5
PARALLEL = 0.65

_PAIR = ["source", "target"]


@per_log
def heuristic_net(
    log: EventLog,
    *,
    dependency: float = DEPENDENCY,
    short_loops: float = SHORT_LOOPS,
    min_count: int = 1,
) -> ProcessGraph:
    """The paths that run clearly one way, and pairs of steps that clearly alternate.

    With `ab` the times that b directly follows a, a path stays if it occurs `min_count` times and
    `(ab - ba) / (ab + ba + 1)` reaches `dependency`. Where neither direction does, both stay if
    `(aba + bab) / (aba + bab + 1)` reaches `short_loops`.
    """
    return net_of(directly_follows(log), returns_in(log), dependency, short_loops, min_count)


def net_of(
    graph: ProcessGraph,
    returns: pl.DataFrame,
    dependency: float,
    short_loops: float,
    min_count: int,
) -> ProcessGraph:
    for name, threshold in (("dependency", dependency), ("short-loop", short_loops)):
        if not 0 <= threshold <= 1:
            raise InputError(f"The {name} threshold is {threshold}. Give a value from 0 to 1.")
    forth, back = pl.col("count"), pl.col("count_back")
    paths = _with_reverse(graph.edges.join(returns, on=_PAIR, how="left"))
    paths = paths.with_columns(
        dependency=pl.when(pl.col("source") == pl.col("target"))
        .then(forth / (forth + 1))
        .otherwise((forth - back) / (forth + back + 1))
    )
    clear = (pl.col("dependency") >= dependency) & (forth >= min_count)
    in_net = paths.filter(clear).select(pl.col("source").append(pl.col("target"))).to_series()
    alternations = pl.col("returns") + pl.col("returns_back")

    def loops_from(end: str, count: pl.Expr, returns: str) -> pl.Expr:
        return pl.col(end).is_in(in_net.implode()) & (count >= min_count) & (pl.col(returns) > 0)

    kept = clear | (
        (pl.col("dependency").abs() < dependency)
        & (alternations / (alternations + 1) >= short_loops)
        & (loops_from("source", forth, "returns") | loops_from("target", back, "returns_back"))
    )
    paths = paths.select(*graph.edges.columns, "dependency", kept=kept).sort(
        "count", *_PAIR, descending=[True, False, False]
    )
    return replace(
        graph, edges=paths.filter("kept").drop("kept"), rejected=paths.remove("kept").drop("kept")
    )


def parallel_branches(
    log: EventLog | MergedGraph,
    edges: pl.DataFrame,
    *,
    dependency: float = DEPENDENCY,
    threshold: float = PARALLEL,
) -> pl.DataFrame:
    """Pairs of a net's `edges` that are both taken, in either order, rather than one or the other.

    Gives `activity`, `side` (`after` it or `before` it), `first`, `second` and `measure`: how often
    the two follow each other, over how often they are next to the activity plus one. Loops are no
    branches, so only edges that reach `dependency` count.
    """
    edges = edges.filter(pl.col("dependency") >= dependency, pl.col("source") != pl.col("target"))
    between = graph_of(log).edges.select(*_PAIR, "count")
    sides = []
    for side, centre, branch in (("after", "source", "target"), ("before", "target", "source")):
        branches = edges.select(activity=centre, step=branch, taken="count")
        sides.append(
            branches.join(branches, on="activity")
            .filter(pl.col("step") < pl.col("step_right"))
            .join(between, left_on=["step", "step_right"], right_on=_PAIR, how="left")
            .join(between, left_on=["step_right", "step"], right_on=_PAIR, how="left")
            .select(
                "activity",
                side=pl.lit(side),
                first="step",
                second="step_right",
                measure=pl.sum_horizontal("count", "count_right")
                / (pl.col("taken") + pl.col("taken_right") + 1),
            )
        )
    found = pl.concat(sides).filter(pl.col("measure") >= threshold)
    return found.sort(pl.col("measure").neg(), pl.exclude("measure"))


@per_log
def returns_in(log: EventLog) -> pl.DataFrame:
    """How often a case goes from `source` to `target` and straight back."""
    first, second, third = log.activity[:-2], log.activity[1:-1], log.activity[2:]
    found = (first == third) & (first != second) & (log.case[:-2] == log.case[2:])
    size = len(log.activities)
    pairs, counts = np.unique(
        first[found].astype(np.int64) * size + second[found], return_counts=True
    )
    source, target = (activity_names(log, codes) for codes in np.divmod(pairs, size))
    return pl.DataFrame({"source": source, "target": target, "returns": counts})


def _with_reverse(paths: pl.DataFrame) -> pl.DataFrame:
    """The paths with `count_back` and `returns_back`: the figures of the opposite direction."""
    reverse = paths.select("count", "returns", source="target", target="source")
    return paths.join(reverse, on=_PAIR, how="left", suffix="_back").with_columns(
        pl.col("returns", "returns_back", "count_back").fill_null(0)
    )
