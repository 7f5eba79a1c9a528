"""Process maps for the command line, the dashboard's downloads and Python."""

import json
from dataclasses import dataclass, fields
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import polars as pl

from .drawing.diagram import Diagram
from .drawing.layout import PictureFormat
from .drawing.map_labels import Measure
from .drawing.overlays import draw_rare_paths
from .drawing.process_map import draw_map
from .errors import InputError, not_found
from .formatting import quoted
from .log import EventLog
from .mining.graph import Link, ProcessGraph
from .mining.heuristic import DEPENDENCY, SHORT_LOOPS, heuristic_net, net_of
from .mining.merged import MergedGraph, graph_of
from .mining.rare_paths import RARE_SHARE, RareView, rare_limit, rare_paths, rare_view
from .mining.simplify import MapView, simplify

if TYPE_CHECKING:
    import pandas as pd

MapFormat = PictureFormat | Literal["json"]
MAP_FORMATS: tuple[MapFormat, ...] = ("svg", "png", "pdf", "json")


class MapKind(StrEnum):
    DFG = "dfg"
    HEURISTIC = "heuristic"
    RARE = "rare"


@dataclass(frozen=True, eq=False, repr=False)
class ProcessMap:
    """A graph or net. Its tables and its JSON are complete; only its pictures hide anything."""

    graph: ProcessGraph
    measure: Measure = Measure.COUNT
    shown_activities: int | None = None
    shown_paths: int | None = None
    across: bool = False
    rare_share: float | None = None  # with it, pictures show the rare paths over the main flow
    also_drawn: Link | None = None  # a rare path from further down their list

    def __repr__(self) -> str:
        return f"<ProcessMap: {self.coverage}>"

    @property
    def settings(self) -> tuple[object, ...]:
        """All that decides a picture, apart from the graph."""
        return tuple(getattr(self, own.name) for own in fields(self) if own.name != "graph")

    @cached_property
    def rare_view(self) -> RareView | None:
        if self.rare_share is None:
            return None
        return rare_view(
            self.graph,
            self.rare_share,
            paths=self.shown_paths,
            activities=self.shown_activities,
            also=self.also_drawn,
        )

    @cached_property
    def view(self) -> MapView:
        """All that a picture has."""
        if self.rare_view:
            return self.rare_view.whole
        return simplify(self.graph, activities=self.shown_activities, paths=self.shown_paths)

    @property
    def coverage(self) -> str:
        return (self.rare_view or self.view).coverage

    @property
    def diagram(self) -> Diagram:
        if self.rare_view:
            return draw_rare_paths(self.rare_view, measure=self.measure, across=self.across)
        return draw_map(self.view, measure=self.measure, across=self.across)

    @property
    def rare_paths(self) -> "pd.DataFrame":
        """The rare `edges`, starts (no `source`) and ends (no `target`), with what each `skips`."""
        return rare_paths(self.graph, self.rare_share or RARE_SHARE).to_pandas()

    @property
    def edges(self) -> "pd.DataFrame":
        """One row a path: `source`, `target`, `count`, `cases`, and waits in seconds."""
        return self.graph.edges.to_pandas()

    @property
    def activities(self) -> "pd.DataFrame":
        """One row an activity: `count`, `cases`, `starts`, `ends`, and working times in seconds."""
        return self.graph.activities.to_pandas()

    def content(self, file_format: MapFormat) -> bytes:
        if file_format != "json":
            return self.diagram.picture(file_format)
        tables = {
            "cases": self.graph.n_cases,
            "activities": self.graph.activities.to_dicts(),
            "start_activities": _cases_by_activity(self.graph.start_activities),
            "end_activities": _cases_by_activity(self.graph.end_activities),
            "edges": self.graph.edges.to_dicts(),
        }
        if self.rare_view:
            tables["rare_paths"] = self.rare_view.paths.to_dicts()
        return f"{json.dumps(tables, ensure_ascii=False, indent=2)}\n".encode()

    def save(self, path: str | Path) -> None:
        """Write SVG, PNG, PDF or JSON, as the name ends."""
        Path(path).write_bytes(self.content(map_format(Path(path))))

    def _repr_svg_(self) -> str:
        return self.content("svg").decode()


def discover_map(
    log: EventLog | MergedGraph,
    kind: str = "dfg",
    *,
    measure: str = "count",
    activities: int | None = None,
    paths: int | None = None,
    across: bool = False,
    dependency: float = DEPENDENCY,
    short_loops: float = SHORT_LOOPS,
    min_count: int = 1,
    rare_share: float = RARE_SHARE,
) -> ProcessMap:
    """The log's directly-follows graph (`dfg`), heuristic net (`heuristic`) or `rare` paths.

    `measure` (`count`, `cases`, or the `median`, `mean` or `total` time), `activities`, `paths` and
    `across` shape the picture. `dependency`, `short_loops` and `min_count` are the miner's
    thresholds. A path is rare if at most `rare_share` of the cases take it.
    """
    for noun, value, known in (("kind of map", kind, MapKind), ("measure", measure, Measure)):
        if value not in list(known):
            raise not_found(noun, value, known)
    if Measure(measure).is_time and not log.has_times:
        raise InputError(
            "This log has no times, so a map cannot show waits. Show counts, or name a time column."
        )
    if kind == MapKind.RARE:
        rare_limit(log.n_cases, rare_share)  # refuses a bad share now, and not at the first use
        return ProcessMap(graph_of(log), Measure(measure), activities, paths, across, rare_share)
    if kind == MapKind.DFG:
        graph = graph_of(log)
    else:
        graph = mined_net(log, dependency, short_loops, min_count)
    return ProcessMap(graph, Measure(measure), activities, paths, across)


def mined_net(
    log: EventLog | MergedGraph, dependency: float, short_loops: float, min_count: int
) -> ProcessGraph:
    if isinstance(log, MergedGraph):
        return net_of(log.graph, log.returns, dependency, short_loops, min_count)
    return heuristic_net(log, dependency=dependency, short_loops=short_loops, min_count=min_count)


def map_format(path: Path) -> MapFormat:
    for file_format in MAP_FORMATS:
        if path.suffix.lower() == f".{file_format}":
            return file_format
    raise InputError(
        f"A map cannot be written as {quoted(path.name)}. "
        "End the name in .svg, .png, .pdf or .json."
    )


def _cases_by_activity(table: pl.DataFrame) -> dict[str, int]:
    return dict(table.select("activity", "cases").rows())
