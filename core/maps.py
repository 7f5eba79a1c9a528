"""Process maps for the command line, the dashboard's downloads and Python."""

import json
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import polars as pl

from .drawing.diagram import Diagram
from .drawing.layout import PictureFormat
from .drawing.map_labels import Measure
from .drawing.process_map import draw_map
from .errors import InputError, not_found
from .formatting import quoted
from .log import EventLog
from .mining.dfg import directly_follows
from .mining.graph import ProcessGraph
from .mining.heuristic import DEPENDENCY, SHORT_LOOPS, heuristic_net
from .mining.simplify import MapView, simplify

if TYPE_CHECKING:
    import pandas as pd

MapFormat = PictureFormat | Literal["json"]
MAP_FORMATS: tuple[MapFormat, ...] = ("svg", "png", "pdf", "json")


class MapKind(StrEnum):
    DFG = "dfg"
    HEURISTIC = "heuristic"


@dataclass(frozen=True, eq=False, repr=False)
class ProcessMap:
    """A graph or net. Its tables and its JSON are complete; only its pictures hide anything."""

    graph: ProcessGraph
    measure: Measure = Measure.COUNT
    shown_activities: int | None = None
    shown_paths: int | None = None
    across: bool = False

    def __repr__(self) -> str:
        return f"<ProcessMap: {self.view.coverage}>"

    @property
    def view(self) -> MapView:
        return simplify(self.graph, activities=self.shown_activities, paths=self.shown_paths)

    @property
    def diagram(self) -> Diagram:
        return draw_map(self.view, measure=self.measure, across=self.across)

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
        return f"{json.dumps(tables, ensure_ascii=False, indent=2)}\n".encode()

    def save(self, path: str | Path) -> None:
        """Write SVG, PNG, PDF or JSON, as the name ends."""
        Path(path).write_bytes(self.content(map_format(Path(path))))

    def _repr_svg_(self) -> str:
        return self.content("svg").decode()


def discover_map(
    log: EventLog,
    kind: str = "dfg",
    *,
    measure: str = "count",
    activities: int | None = None,
    paths: int | None = None,
    across: bool = False,
    dependency: float = DEPENDENCY,
    short_loops: float = SHORT_LOOPS,
    min_count: int = 1,
) -> ProcessMap:
    """The log's directly-follows graph (`dfg`) or the heuristic miner's net (`heuristic`).

    `measure` (`count`, `cases`, or the `median`, `mean` or `total` time), `activities`, `paths` and
    `across` shape the picture. The last three arguments are the miner's thresholds.
    """
    for noun, value, known in (("kind of map", kind, MapKind), ("measure", measure, Measure)):
        if value not in list(known):
            raise not_found(noun, value, known)
    if Measure(measure).is_time and not log.has_times:
        raise InputError(
            "This log has no times, so a map cannot show waits. Show counts, or name a time column."
        )
    if kind == MapKind.DFG:
        graph = directly_follows(log)
    else:
        graph = heuristic_net(
            log, dependency=dependency, short_loops=short_loops, min_count=min_count
        )
    return ProcessMap(graph, Measure(measure), activities, paths, across)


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
