"""Choosing the part of a graph that a person can read. No figure is changed, only hidden."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import polars as pl

from ..formatting import counted, percent
from .flow import Flow, main_flow
from .graph import Link, Marker, Node, ProcessGraph, Shortcut

# Past these, laying a map out takes too long and nobody can read it.
MOST_ACTIVITIES = 150
MOST_PATHS = 400

_SMALL_ACTIVITIES, _SMALL_PATHS = 40, 80  # a graph this small is shown whole
_USUAL_ACTIVITIES, _USUAL_PATHS = 25, 55
_FEWEST_ACTIVITIES, _USUAL_SHARE = 10, 0.05  # past these, a tangled map leaves out rarer steps
_SPARSE = 1.5  # paths an activity
_PATHS_A_STEP = 3
_ROOM_BESIDE_MAIN_FLOW = 16  # paths
_NOTABLE_SHARE, _MOST_NOTABLE = 0.01, 12  # shortcuts that a default map makes room for


@dataclass(frozen=True, eq=False)
class MapView:
    """What is drawn of `graph`. `activities` and `edges` are rows of its tables."""

    graph: ProcessGraph
    activities: pl.DataFrame
    edges: pl.DataFrame
    boundary: dict[Link, int]  # links from the start and to the end, with their cases
    bridges: tuple[Link, ...]  # connections that run through something hidden
    main_links: tuple[Link, ...]  # those that keep the map connected; ways in before ways out
    path_range: tuple[int, int]  # the fewest and most paths that these activities allow

    @property
    def marked_activities(self) -> pl.DataFrame:
        """Every activity of the log, with `drawn`."""
        drawn = pl.col("activity").is_in(self.activities["activity"].implode())
        return self.graph.activities.with_columns(drawn=drawn)

    @property
    def marked_paths(self) -> pl.DataFrame:
        """Every path of the log, with `drawn` and, if a miner left some out, `in_net`."""
        paths = self.graph.edges
        if self.graph.rejected.height:
            rejected = self.graph.rejected.with_columns(in_net=False)
            paths = pl.concat([paths.with_columns(in_net=True), rejected])
        drawn = self.edges.select("source", "target", drawn=True)
        return (
            paths.join(drawn, on=["source", "target"], how="left")
            .with_columns(pl.col("drawn").fill_null(False))
            .sort("count", "source", "target", descending=[True, False, False])
        )

    @property
    def coverage(self) -> str:
        """How much is shown and how much is hidden, in words."""
        graph = self.graph
        activities, paths = graph.activities.height, graph.edges.height
        text = (
            f"Showing {self.activities.height:,} of {counted(activities, 'activity', 'activities')}"
            f" and {self.edges.height:,} of {counted(paths, 'path')}."
        )
        boundary = graph.start_activities.height + graph.end_activities.height
        moves = _total(graph.edges) + _total(graph.rejected)
        hidden = []
        if missing := activities - self.activities.height:
            share = 1 - _total(self.activities) / _total(graph.activities)
            hidden.append(
                f"{counted(missing, 'activity', 'activities')} ({percent(share)} of steps)"
            )
        if missing := paths - self.edges.height:
            share = (_total(graph.edges) - _total(self.edges)) / moves
            hidden.append(f"{counted(missing, 'path')} ({percent(share)} of moves between steps)")
        if missing := boundary - len(self.boundary):
            hidden.append(counted(missing, "start or end link"))
        if hidden:
            text += f" Hidden: {', '.join(hidden)}."
        if graph.rejected.height:
            share = _total(graph.rejected) / moves
            text += (
                f" The miner left out another {counted(graph.rejected.height, 'path')}"
                f" ({percent(share)} of moves)."
            )
        return text if hidden or graph.rejected.height else f"{text} Nothing is hidden."


def simplify(
    graph: ProcessGraph,
    *,
    activities: int | None = None,
    paths: int | None = None,
    including: Iterable[str] = (),
) -> MapView:
    """The graph cut down to this many activities and paths, or to a readable default.

    Every activity shown lies on a way from the start to the end, even if that takes more paths
    than asked for. Shortcuts that many cases take past a usual step come next. Then come the most
    frequent paths, with a rarer shortcut in every fourth place. Activities in `including` are
    shown on top of that number.
    """
    flow = main_flow(graph)
    shortcuts = [cut for cut in graph.shortcuts if cut.link in flow.counts]
    notable = [cut for cut in shortcuts if cut.cases >= _NOTABLE_SHARE * graph.n_cases]
    del notable[_MOST_NOTABLE:]
    ranked, usual = _ranked_activities(graph, notable)
    names = ranked[: min(max(usual if activities is None else activities, 1), MOST_ACTIVITIES)]
    names = list(dict.fromkeys([*names, *including]))
    shown: set[Node] = {*names, *Marker}

    main, bridges = _connections(flow, names, shown)
    first = main | dict.fromkeys(_drawable(notable, shown))
    frequent = [link for link in flow.counts if shown.issuperset(link) and link not in first]
    for turn, link in enumerate(_drawable(shortcuts[len(notable) :], shown)):
        frequent.insert(4 * turn + 3, link)
    links = list(dict.fromkeys(chain(first, frequent)))
    places = [place for place, link in enumerate(links) if _is_path(link)]
    fewest, most = sum(map(_is_path, main)), min(len(places), MOST_PATHS)

    if paths is None:
        usual_paths = min(_USUAL_PATHS, _PATHS_A_STEP * len(names))
        readable = max(usual_paths, len(first) + _ROOM_BESIDE_MAIN_FLOW)
        paths = most if graph.edges.height <= _SMALL_PATHS else readable
    paths = min(max(paths, fewest), most)
    if paths < len(places):
        links = links[: places[paths] if paths > fewest else len(main)]
    pairs = pl.DataFrame(
        list(filter(_is_path, links)), schema={"source": str, "target": str}, orient="row"
    )
    return MapView(
        graph=graph,
        activities=graph.activities.filter(pl.col("activity").is_in(names)),
        edges=graph.edges.join(pairs, on=pairs.columns, how="semi", maintain_order="left"),
        boundary={link: flow.counts[link] for link in links if not _is_path(link)},
        bridges=tuple(bridges),
        main_links=tuple(main),
        path_range=(fewest, most),
    )


def _drawable(shortcuts: list[Shortcut], shown: set[Node]) -> list[Link]:
    return [cut.link for cut in shortcuts if shown >= {*cut.link, *cut.skipped}]


def _total(table: pl.DataFrame) -> int:
    return int(table["count"].sum()) if table.height else 0


def _is_path(link: Link) -> bool:
    return link[0] is not Marker.START and link[1] is not Marker.END


def _ranked_activities(graph: ProcessGraph, shortcuts: list[Shortcut]) -> tuple[list[str], int]:
    """Activities in the order that they join the map, and how many are on the default one."""
    table = graph.activities.sort("cases", descending=True, maintain_order=True)
    names = table["activity"].to_list()
    shares = table["cases"] / graph.n_cases
    usual = min(max(int((shares >= _USUAL_SHARE).sum()), _FEWEST_ACTIVITIES), _USUAL_ACTIVITIES)
    common = max(int((shares >= 0.5).sum()), usual)
    around = (node for cut in shortcuts for node in (*cut.link, *cut.skipped))
    first = dict.fromkeys([*names[:common], *(node for node in around if isinstance(node, str))])
    paths = graph.edges.height + graph.rejected.height
    most = _SMALL_ACTIVITIES if paths <= _SMALL_PATHS else _USUAL_ACTIVITIES
    is_small = len(names) <= most or paths <= _SPARSE * len(names)
    return list(first | dict.fromkeys(names)), len(names) if is_small else len(first)


def _connections(
    flow: Flow, names: list[str], shown: set[Node]
) -> tuple[dict[Link, None], dict[Link, None]]:
    """The links that tie each activity to the start and the end: real ones, and bridges."""
    direct: dict[Link, None] = {}
    bridges: dict[Link, None] = {}
    for tree in (flow.towards_start, flow.towards_end):
        for name in names:
            neighbour = tree[name]
            while neighbour not in shown:
                neighbour = tree[neighbour]
            link: Link = (neighbour, name) if tree is flow.towards_start else (name, neighbour)
            (direct if neighbour == tree[name] and link in flow.counts else bridges)[link] = None
    return direct, {link: None for link in bridges if link not in direct}
