"""The main flow through a graph, and the shortcuts that some cases take past it."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count

import polars as pl

from .graph import ProcessGraph


class Marker(Enum):
    """Where cases come from and go to. Not text, since `Start` can be a real activity."""

    START = "Start"
    END = "End"


Node = str | Marker
Link = tuple[Node, Node]

_LONGEST_SKIP = 3  # steps
_RARER_THAN_USUAL = 4  # times; a step that more cases pass by is optional, not skipped


@dataclass(frozen=True)
class Shortcut:
    link: Link
    skipped: tuple[Node, ...]
    cases: int


@dataclass(frozen=True, eq=False)
class Flow:
    counts: dict[Link, int]  # the graph's edges and its starts and ends, most frequent first
    towards_start: dict[Node, Node]  # each activity's neighbour on its busiest way from the start
    towards_end: dict[Node, Node]
    shortcuts: list[Shortcut]  # most cases first


@lru_cache(maxsize=8)
def main_flow(graph: ProcessGraph) -> Flow:
    counts = _links(graph, "count")
    rejected = _column(graph.rejected, "count")
    return Flow(
        counts=counts,
        towards_start=_busiest_tree(Marker.START, counts, rejected),
        towards_end=_busiest_tree(Marker.END, _reversed(counts), _reversed(rejected)),
        shortcuts=_shortcuts(graph, counts),
    )


def _column(edges: pl.DataFrame, name: str) -> dict[Link, int]:
    rows = edges.select("source", "target", name).iter_rows() if edges.height else ()
    return {(source, target): value for source, target, value in rows}


def _links(graph: ProcessGraph, column: str) -> dict[Link, int]:
    links = _column(graph.edges, column)
    links |= {(Marker.START, name): cases for name, cases, _ in graph.start_activities.rows()}
    links |= {(name, Marker.END): cases for name, cases, _ in graph.end_activities.rows()}
    return dict(sorted(links.items(), key=lambda item: -item[1]))


def _reversed(counts: dict[Link, int]) -> dict[Link, int]:
    return {(target, source): times for (source, target), times in counts.items()}


def _busiest_tree(root: Node, counts: dict[Link, int], spare: dict[Link, int]) -> dict[Node, Node]:
    """Each node's parent in a tree grown along the busiest link, and a spare one only if stuck."""
    leaving: dict[Node, list[tuple[bool, int, Node]]] = defaultdict(list)
    for is_spare, links in ((False, counts), (True, spare)):
        for (source, target), times in links.items():
            leaving[source].append((is_spare, -times, target))
    parents: dict[Node, Node] = {}
    arrival = count()
    frontier = [(False, 0, next(arrival), root, root)]
    while frontier:
        *_, parent, node = heappop(frontier)
        if node not in parents:
            parents[node] = parent
            for is_spare, rarity, target in leaving[node]:
                if target not in parents:
                    heappush(frontier, (is_spare, rarity, next(arrival), node, target))
    return parents


def _shortcuts(graph: ProcessGraph, counts: dict[Link, int]) -> list[Shortcut]:
    """Links that jump over steps which nearly always come between their two ends."""
    usual_next: dict[Node, Node] = {}
    usual_previous: dict[Node, Node] = {}
    for source, target in counts:
        if source != target:
            usual_next.setdefault(source, target)
            usual_previous.setdefault(target, source)
    cases_with = dict(graph.activities.select("activity", "cases").rows())
    found = []
    for (source, target), cases in _links(graph, "cases").items():
        skipped: list[Node] = []
        step = source
        while source != target and len(skipped) < _LONGEST_SKIP:
            step = usual_next.get(step, target)
            if step in (source, target, Marker.END):
                break
            skipped.append(step)
            if (step, target) in counts and (
                step == usual_previous[target] or usual_next[step] == target or len(skipped) == 1
            ):
                having = cases_with[step]
                # If too few cases lack the step, these cases only did it at another point.
                if _RARER_THAN_USUAL * cases <= having <= graph.n_cases - cases and (
                    counts[step, target] > counts[source, target]
                ):
                    found.append(Shortcut((source, target), tuple(skipped), cases))
                break
    return found
