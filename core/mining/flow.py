"""The main flow through a graph: each activity's busiest way in and out."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count

from .graph import Link, Marker, Node, ProcessGraph, edge_counts


@dataclass(frozen=True, eq=False)
class Flow:
    counts: dict[Link, int]  # `ProcessGraph.link_counts`
    towards_start: dict[Node, Node]  # each activity's neighbour on its busiest way from the start
    towards_end: dict[Node, Node]


@lru_cache(maxsize=8)
def main_flow(graph: ProcessGraph) -> Flow:
    counts, rejected = graph.link_counts(), edge_counts(graph.rejected)
    return Flow(
        counts=counts,
        towards_start=_busiest_tree(Marker.START, counts, rejected),
        towards_end=_busiest_tree(Marker.END, _reversed(counts), _reversed(rejected)),
    )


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
