"""The process as it ran."""

from xml.etree import ElementTree

from ...drawing.layout import render
from ...log import EventLog
from ...maps import ProcessMap, discover_map
from ...mining.graph import link_name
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
    diagram, graph = process_map.diagram, process_map.graph
    boxes = dict(graph.activities.select("activity", "count").rows())
    arrows = {(link_name(a), link_name(b)): n for (a, b), n in graph.link_counts().items()}
    return Picture(title, diagram.caption, _inline_svg(diagram.dot()), boxes, arrows)


def _inline_svg(dot: str) -> str:
    """Without Graphviz's generated ids, which two maps would share and a browser would show."""
    drawing = ElementTree.fromstring(render(dot))
    for element in list(drawing.iter()):
        element.tag = element.tag.rpartition("}")[2]
        element.attrib.pop("id", None)
        element[:] = [child for child in element if not child.tag.endswith("}title")]
    return ElementTree.tostring(drawing, encoding="unicode")
