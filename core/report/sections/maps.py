"""The process as it ran."""

from ...log import EventLog
from ...maps import ProcessMap, discover_map
from ..contents import Picture, Section, Table, headed

_PATHS = {"source": "From", "target": "To", "count": "Times", "cases": "Cases"}
_ACTIVITIES = {"activity": "Activity", "count": "Times", "cases": "Cases"}


def map_section(log: EventLog) -> Section | None:
    if log.n_events == log.n_cases:
        return None
    usual, rare = discover_map(log), discover_map(log, "rare")
    pictures = [picture("Which step follows which", usual)]
    if rare.rare_view and rare.rare_view.paths.height:
        pictures.append(picture("Rare paths, over the main flow", rare))
    tables = (
        Table.of("Activities", headed(usual.graph.activities, _ACTIVITIES), printed=0),
        Table.of("Paths", headed(usual.graph.edges, _PATHS), printed=0),
    )
    return Section("Process maps", tables=tables, pictures=tuple(pictures))


def picture(title: str, process_map: ProcessMap) -> Picture:
    diagram = process_map.diagram
    return Picture(title, diagram.caption, diagram.dot())
