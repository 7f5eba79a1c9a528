"""Any boxes and arrows as DOT. Ids are generated, and names appear only inside escaped labels."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from html import escape
from typing import Literal

from graphviz import Digraph

from ..formatting import shortened
from .layout import PictureFormat, render
from .style import BLUES, FAINT, INK, LINE, PALE

_FONT = "Arial"
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f\ufffe\uffff]")
_BREAKS = re.compile(r"(?<=[ _/.:+-])(?![ _/.:+-])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_TANGLED = 120  # arrows, past which the layout trades polish for time


@dataclass(frozen=True)
class Box:
    """All text is plain text, and colours are `#RRGGBB`. `key` is what arrows call the box."""

    key: Hashable
    name: str
    figure: str = ""  # a smaller line under the name
    tooltip: tuple[str, ...] = ()  # lines, of which the first is the heading
    fill: str = BLUES[0]
    ink: str = INK
    border: str = LINE
    pinned: Literal["first", "last"] | None = None  # a small circle at that end of the flow
    faint: bool = False
    selectable: bool = True


@dataclass(frozen=True)
class Arrow:
    source: Hashable
    target: Hashable
    label: str = ""
    tooltip: tuple[str, ...] = ()
    colour: str | None = None  # without one, a grey that suits the viewer's theme
    width: float = 1
    line: Literal["solid", "dashed", "dotted"] = "solid"
    straight: bool = False  # the layout keeps these short and in line
    faint: bool = False
    selectable: bool = True

    @property
    def key(self) -> tuple[Hashable, Hashable]:
        return self.source, self.target


@dataclass(frozen=True)
class Diagram:
    """Drawn from top to bottom, or `across`. Put the arrows that matter most first: an arrow that
    closes a circle with earlier ones is the one drawn against the flow.

    >>> boxes = (Box("a", "Ann"), Box("b", "Bob"))
    >>> list(Diagram(boxes, (Arrow("a", "b", label="12"),)).parts)
    ['part0', 'part1', 'part2']
    """

    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]
    caption: str = ""  # what is hidden, and how to read the rest
    across: bool = False

    @property
    def parts(self) -> dict[str, Box | Arrow]:
        """By the id of the SVG element."""
        parts: list[Box | Arrow] = [*self.boxes, *self.arrows]
        return {f"part{place}": part for place, part in enumerate(parts)}

    def picture(self, file_format: PictureFormat) -> bytes:
        """A file that stands on its own, with the caption in it."""
        return render(self.dot(captioned=True), file_format)

    def dot(self, *, captioned: bool = False) -> str:
        dot = Digraph(
            "Diagram",
            graph_attr={"fontname": _FONT, "ranksep": "0.22", "nodesep": "0.22", "pad": "0.2"},
            node_attr={"fontname": _FONT, "fontsize": "13.5", "style": "filled,rounded"},
            edge_attr={"fontname": _FONT, "fontsize": "12", "fontcolor": INK, "arrowsize": "0.65"},
        )
        dot.attr(rankdir="LR" if self.across else "TB")
        if len(self.arrows) > _TANGLED:
            dot.attr(nslimit="2", nslimit1="2", mclimit="0.2")
        if captioned and self.caption:
            dot.attr(label=f"<<br/>{_lines(self.caption, 90)}>", fontsize="11", fontcolor=INK)
        ids: dict[Hashable, str] = {}
        backward = _backward_links(arrow.key for arrow in self.arrows)
        for part_id, part in self.parts.items():
            if isinstance(part, Box):
                ids[part.key] = part_id
                dot.node(part_id, id=part_id, **_box_style(part))
                if part.pinned:
                    rank = "source" if part.pinned == "first" else "sink"
                    with dot.subgraph(graph_attr={"rank": rank}) as alone:
                        alone.node(part_id)
            else:
                ends, style = [ids[part.source], ids[part.target]], _arrow_style(part)
                if part.key in backward:
                    ends.reverse()
                    style["dir"] = "back"
                dot.edge(*ends, id=part_id, **style)
        return str(dot.source)


def _box_style(box: Box) -> dict[str, str]:
    label = _lines(shortened(box.name, 80), 20)
    if box.figure:
        label += f'<br/><font point-size="11.25">{_escaped(box.figure)}</font>'
    style = {"label": f"<{label}>", "fillcolor": box.fill, "fontcolor": box.ink}
    if box.pinned:
        circle = {"shape": "circle", "fixedsize": "true", "width": "0.55", "fontsize": "12"}
        return style | circle | {"color": box.fill}
    style |= {"shape": "box", "height": "0.4", "margin": "0.16,0.05", "color": box.border}
    if box.faint:
        style |= {"fillcolor": PALE, "color": FAINT, "fontcolor": LINE, "class": "faint"}
    return style


def _arrow_style(arrow: Arrow) -> dict[str, str]:
    colour = arrow.colour or LINE
    style = {
        "color": f"{colour}50" if arrow.faint else colour,
        "penwidth": f"{arrow.width:.2f}",
        "style": arrow.line,
        "weight": "8" if arrow.straight else "1",
        "class": "faint" if arrow.faint else "coloured" if arrow.colour else "usual",
    }
    if arrow.label:
        style["label"] = f"<  {_escaped(arrow.label)} >"
    if arrow.line == "dotted":
        style["arrowhead"] = style["arrowtail"] = "empty"
    return style


def _backward_links(links: Iterable[tuple[Hashable, Hashable]]) -> set[Hashable]:
    """The links to draw against the flow. Left to itself, Graphviz may pick the busiest ones."""
    below: dict[Hashable, set[Hashable]] = defaultdict(set)
    backward: set[Hashable] = set()
    for source, target in links:
        if source in below[target]:
            backward.add((source, target))
        elif source != target and target not in below[source]:
            added = {target, *below[target]}
            for node, lower in below.items():
                if node == source or source in lower:
                    lower |= added
    return backward


def _lines(text: str, width: int) -> str:
    """Wrapped between words, also those of a camelCase or snake_case name."""
    lines = [""]
    longest = width * 3 // 2  # a word is cut only if it would make a far wider box
    for word in _BREAKS.split(_NOT_IN_XML.sub(" ", text)):
        for start in range(0, len(word), longest):
            piece = word[start : start + longest]
            if lines[-1] and len(lines[-1]) + len(piece.rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return "<br/>".join(_escaped(line.strip()) for line in lines if line.strip()) or " "


def _escaped(text: str) -> str:
    """For a label in Graphviz's HTML, where a backslash still starts an escape."""
    return escape(_NOT_IN_XML.sub(" ", text)).replace("\\", "\\\\")
