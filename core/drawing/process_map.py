"""A simplified graph as DOT. Ids are generated, and names appear only inside escaped labels."""

import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass
from html import escape

from graphviz import Digraph

from ..formatting import counted, shortened
from ..mining.graph import Link, Marker, Node
from ..mining.simplify import MapView
from .layout import PictureFormat, render
from .map_labels import Measure, Row, details, figure, legend, share_of_cases

_FONT = "Arial"
_INK, _LINE, _FAINT = "#1B2733", "#66788A", "#93A1AF"
_BLUES = ("#EEF5FB", "#D3E6F5", "#A9CFEB", "#2473A8", "#0B5583")
_ORANGES = ("#FDF4E7", "#FBE2BF", "#F6C583", "#B85207", "#8F3C00")
_DARK_SHADES = _BLUES[3:] + _ORANGES[3:]
_MARKER_COLOURS = {Marker.START: "#00795A", Marker.END: "#55626F"}
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f\ufffe\uffff]")
_TANGLED = 120  # links, past which the layout trades polish for time


@dataclass(frozen=True)
class Part:
    """A box or an arrow of a drawing: what it stands for, and what to say about it."""

    subject: Node | Link
    lines: tuple[str, ...]


@dataclass(frozen=True)
class MapDrawing:
    dot: str
    parts: dict[str, Part]  # by the id of the SVG element
    caption: str  # what is hidden, and how to read the rest


def draw_map(
    view: MapView,
    *,
    measure: Measure = Measure.COUNT,
    across: bool = False,
    captioned: bool = False,
) -> MapDrawing:
    """The map from top to bottom, or `across`. `captioned` writes the caption into the picture."""
    reading = legend(measure, has_work=view.graph.has_work, has_bridges=bool(view.bridges))
    caption = f"{view.coverage} {reading}"
    sheet = _Sheet(view, measure)
    sheet.dot.attr(rankdir="LR" if across else "TB")
    if captioned:
        sheet.dot.attr(label=f"<<br/>{_lines(caption, 90)}>", fontsize="11", fontcolor=_INK)
    sheet.add_markers()
    sheet.add_activities()
    sheet.add_paths()
    sheet.add_boundary()
    sheet.add_bridges()
    return MapDrawing(dot=sheet.dot.source, parts=sheet.parts, caption=caption)


def map_picture(
    view: MapView,
    file_format: PictureFormat,
    *,
    measure: Measure = Measure.COUNT,
    across: bool = False,
) -> bytes:
    """A file that stands on its own: it says what it hides and what its figures mean."""
    return render(draw_map(view, measure=measure, across=across, captioned=True).dot, file_format)


class _Sheet:
    """A drawing in progress."""

    def __init__(self, view: MapView, measure: Measure) -> None:
        self.view, self.measure, self.n_cases = view, measure, view.graph.n_cases
        self.parts: dict[str, Part] = {}
        self.ids: dict[Node, str] = {}
        self.backward = _backward_links(view)
        self.dot = Digraph(
            "Process map",
            graph_attr={"fontname": _FONT, "ranksep": "0.22", "nodesep": "0.22", "pad": "0.2"},
            node_attr={"fontname": _FONT, "fontsize": "13.5", "style": "filled,rounded"},
            edge_attr={"fontname": _FONT, "fontsize": "12", "fontcolor": _INK, "arrowsize": "0.7"},
        )
        if view.edges.height + len(view.boundary) + len(view.bridges) > _TANGLED:
            self.dot.attr(nslimit="2", nslimit1="2", mclimit="0.2")

    def add_markers(self) -> None:
        for marker, colour in _MARKER_COLOURS.items():
            self._node(
                marker,
                [counted(self.n_cases, "case")],
                label=marker.value,
                shape="circle",
                fixedsize="true",
                width="0.55",
                fontsize="12",
                color=colour,
                fontcolor="white",
            )
        for marker, rank in ((Marker.START, "source"), (Marker.END, "sink")):
            with self.dot.subgraph(graph_attr={"rank": rank}) as alone:
                alone.node(self.ids[marker])

    def add_activities(self) -> None:
        shades = _ORANGES if self.measure.is_time else _BLUES
        for row, size in self._sized(self.view.activities.to_dicts()):
            label = _lines(shortened(row["activity"], 80), 20)
            if text := figure(row, self.measure, self.n_cases):
                label += f'<br/><font point-size="11.25">{text}</font>'
            shade = shades[min(int(size * len(shades)), len(shades) - 1)]
            self._node(
                row["activity"],
                details(row, self.n_cases),
                label=f"<{label}>",
                shape="box",
                height="0.4",
                margin="0.16,0.05",
                color=_LINE,
                fillcolor=shade,
                fontcolor="white" if shade in _DARK_SHADES else _INK,
            )

    def add_paths(self) -> None:
        for row, size in self._sized(self.view.edges.to_dicts()):
            is_slow = self.measure.is_time and size > 0.6
            self._edge(
                (row["source"], row["target"]),
                details(row, self.n_cases),
                figure(row, self.measure, self.n_cases),
                color="#D55E00" if is_slow else _LINE,
                penwidth=f"{0.8 + 3 * size**0.5:.2f}",
                arrowsize="0.6",
                **{"class": "slow" if is_slow else "usual"},  # the viewer's theme colours the usual
            )

    def add_boundary(self) -> None:
        for link, cases in self.view.boundary.items():
            text = "" if self.measure.is_time else f"{cases:,}"
            self._edge(link, [share_of_cases(cases, self.n_cases)], text, style="dashed")

    def add_bridges(self) -> None:
        for link in self.view.bridges:
            lines = ["Through activities or paths that are not drawn"]
            self._edge(link, lines, "", style="dotted", penwidth="1.5", arrowhead="empty")

    def _sized(self, rows: list[Row]) -> list[tuple[Row, float]]:
        """Each row with its figure as a share of the largest."""
        values = [self.measure.of(row) or 0 for row in rows]
        largest = max(values, default=0) or 1
        return [(row, value / largest) for row, value in zip(rows, values, strict=True)]

    def _node(self, node: Node, lines: list[str], **style: str) -> None:
        self.ids[node] = self._new_part(node, [_name(node), *lines])
        self.dot.node(self.ids[node], id=self.ids[node], **style)

    def _edge(self, link: Link, lines: list[str], text: str, **style: str) -> None:
        source, target = link
        backward = link in self.backward
        self.dot.edge(
            self.ids[target if backward else source],
            self.ids[source if backward else target],
            dir="back" if backward else None,
            id=self._new_part(link, [f"{_name(source)} → {_name(target)}", *lines]),
            label=f"  {text} " if text else None,
            weight="8" if link in self.view.main_links else "1",  # keeps the main flow straight
            **{"color": _FAINT} | style,
        )

    def _new_part(self, subject: Node | Link, lines: list[str]) -> str:
        part_id = f"part{len(self.parts)}"
        self.parts[part_id] = Part(subject, tuple(lines))
        return part_id


def _backward_links(view: MapView) -> set[Link]:
    """The links to draw against the flow. Left to itself, Graphviz may pick the busiest ones."""
    below: dict[Node, set[Node]] = defaultdict(set)
    backward = set()
    paths = view.edges.select("source", "target").rows()
    for link in dict.fromkeys([*view.bridges, *view.main_links, *paths]):
        source, target = link
        if source in below[target]:
            backward.add(link)
        elif source != target and target not in below[source]:
            added = {target, *below[target]}
            for node, lower in below.items():
                if node == source or source in lower:
                    lower |= added
    return backward


def _name(node: Node) -> str:
    return node.value if isinstance(node, Marker) else shortened(node, 200)


def _lines(text: str, width: int) -> str:
    """Text wrapped for a label in Graphviz's HTML, where a backslash still starts an escape."""
    lines = textwrap.wrap(_NOT_IN_XML.sub(" ", text), width) or [" "]
    return "<br/>".join(escape(line).replace("\\", "\\\\") for line in lines)
