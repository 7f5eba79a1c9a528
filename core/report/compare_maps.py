"""Whether a recorded map shows the recomputed counts, however it was drawn."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from xml.etree.ElementTree import Element, ParseError, fromstring

from ..formatting import quoted
from .contents import Picture

# Graphviz measures text with the computer's own fonts, so positions differ between computers.
_POSITIONS = "d|points|x|y|cx|cy|rx|ry|width|height|viewBox|transform"
_STYLES = r"(fill|stroke)(-opacity|-width|-dasharray)?|font-(family|size|weight)|text-anchor|class"
_ATTRIBUTES = re.compile(rf"{_POSITIONS}|{_STYLES}|\{{.*}}space")
_SHAPES = {"svg", "g", "path", "polygon", "polyline", "ellipse", "text"}
_NOT_WRITTEN = re.compile("[\\s\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
_REACH = 8  # points: a thick arrow stops this far short of its box
_Point = tuple[float, float]


@dataclass(frozen=True)
class _Box:
    lines: list[str]
    activities: list[str | None]  # those that it may stand for; None is the start or the end
    corners: tuple[_Point, _Point]

    def distance(self, point: _Point) -> float:
        sides = zip(*self.corners, point, strict=True)
        return math.hypot(*(max(low - at, 0, at - high) for low, high, at in sides))


def is_drawn_alike(recorded: Picture, recomputed: Picture) -> bool:
    def unplaced(svg: str) -> str:
        return re.sub(r"<[^<>]*>", lambda tag: re.sub(rf' ({_POSITIONS})="[^"]*"', "", tag[0]), svg)

    return unplaced(recorded.svg) == unplaced(recomputed.svg)


def shows_as_much(recorded: Picture, recomputed: Picture) -> bool:
    """Whether it has as many boxes and arrows, which is what its caption counts."""
    return recorded.svg.count("<g ") == recomputed.svg.count("<g ")


def map_differences(recorded: Picture, recomputed: Picture) -> list[str]:
    try:
        drawing = fromstring(recorded.svg)
        if "<!" in recorded.svg or not all(map(_is_plain, drawing.iter())):
            return ["it holds more than boxes, arrows and their text."]
        return list(_wrong_counts(drawing, recomputed))
    except (ParseError, KeyError, IndexError, ValueError):
        return ["it is missing or damaged."]


def _is_plain(element: Element) -> bool:
    return element.tag in _SHAPES and all(map(_ATTRIBUTES.fullmatch, element.attrib))


def _wrong_counts(drawing: Element, counts: Picture) -> Iterator[str]:
    nodes, edges = (
        [group for group in drawing.iter("g") if kind in group.get("class", "").split()]
        for kind in ("node", "edge")
    )
    if sum(len(_lines(group)) for group in (*nodes, *edges)) < len(drawing.findall(".//text")):
        yield "it has text outside its boxes and arrows."
    boxes = [_box(node, counts) for node in nodes]
    for box in boxes:
        known = {counts.boxes[name] for name in box.activities if name is not None}
        if None not in box.activities and _count(box.lines[-1]) not in known:
            yield f"the box {quoted(' '.join(box.lines))} is not an activity with its count."
    for edge in edges:
        if label := "".join(_lines(edge)).strip():
            tails, heads = _ends(edge, boxes)
            links = (
                link for a in tails for b in heads for link in product(a.activities, b.activities)
            )
            if _count(label) not in {counts.arrows.get(link) for link in links}:
                yield (
                    f"the arrow from {quoted(tails[0].lines[0])} to {quoted(heads[0].lines[0])} "
                    f"shows {quoted(label)}, which is not that path's count."
                )


def _box(node: Element, counts: Picture) -> _Box:
    lines, outline = _lines(node), node[0]
    names: list[str | None] = [None]
    if outline.tag == "ellipse" and len(lines) == 1:
        x, y, across, down = (float(outline.attrib[name]) for name in ("cx", "cy", "rx", "ry"))
        return _Box(lines, names, ((x - across, y - down), (x + across, y + down)))
    # A box wraps its name, and cuts a long one.
    written = _NOT_WRITTEN.sub("", "".join(lines[:-1]))
    pattern = re.escape(written.removesuffix("…")) + ".+" * written.endswith("…")
    names = [name for name in counts.boxes if re.fullmatch(pattern, _NOT_WRITTEN.sub("", name))]
    xs, ys = zip(*_points(outline), strict=True)
    return _Box(lines, names, ((min(xs), min(ys)), (max(xs), max(ys))))


def _ends(edge: Element, boxes: list[_Box]) -> Iterator[list[_Box]]:
    """The boxes that its line may start at, then those that it may point to, the nearest first."""
    line, tip = _points(edge[0]), _points(edge[1])[1]
    for point in (max(line[0], line[-1], key=partial(math.dist, tip)), tip):
        nearest, *others = sorted(boxes, key=partial(_Box.distance, point=point))
        yield [nearest, *(box for box in others if box.distance(point) < _REACH)]


def _lines(group: Element) -> list[str]:
    return [text.text or "" for text in group.findall("text")]


def _points(shape: Element) -> list[_Point]:
    pairs = re.findall(r"(-?[\d.]+),(-?[\d.]+)", shape.get("d") or shape.attrib["points"])
    return [(float(x), float(y)) for x, y in pairs]


def _count(text: str) -> int:
    return int(text.replace(",", "")) if re.fullmatch(r"\s*\d[\d,]{0,20}\s*", text) else -1
