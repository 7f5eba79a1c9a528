"""A log that is too large for one machine, as far as its maps need it."""

from dataclasses import dataclass

import polars as pl

from ..log import EventLog
from .dfg import directly_follows
from .graph import ProcessGraph


@dataclass(frozen=True, eq=False)
class MergedGraph:
    graph: ProcessGraph  # directly follows
    returns: pl.DataFrame  # as `heuristic.returns_in`
    has_times: bool

    @property
    def n_cases(self) -> int:
        return self.graph.n_cases


def graph_of(log: EventLog | MergedGraph) -> ProcessGraph:
    return log.graph if isinstance(log, MergedGraph) else directly_follows(log)
