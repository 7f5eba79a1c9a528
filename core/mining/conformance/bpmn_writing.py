"""A process tree as BPMN 2.0 with its diagram. Blocks nest, so no arrow crosses another."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...errors import InputError
from ...formatting import NOT_IN_XML, quoted

Tree: TypeAlias = "Block | str | None"  # a task's name, or None for doing nothing
Point = tuple[int, int]

_TASK_WIDTH, _TASK_HEIGHT, _GATEWAY, _EVENT, _GAP, _EMPTY_ROW = 130, 80, 50, 36, 40, 30
_DEFINITIONS = {
    "xmlns": "http://www.omg.org/spec/BPMN/20100524/MODEL",
    "xmlns:bpmndi": "http://www.omg.org/spec/BPMN/20100524/DI",
    "xmlns:dc": "http://www.omg.org/spec/DD/20100524/DC",
    "xmlns:di": "http://www.omg.org/spec/DD/20100524/DI",
    "id": "definitions",
    "targetNamespace": "urn:casetrail",
    "exporter": "Casetrail",
}


@dataclass(frozen=True)
class Block:
    """A loop does its first child, then any number of times another and the first again."""

    operator: Literal["SEQUENCE", "XOR", "PARALLEL", "LOOP"]
    children: tuple[Tree, ...]

    @cached_property
    def size(self) -> Point:
        widths, heights = zip(*map(_size, self.children), strict=True)
        if self.operator == "SEQUENCE":
            return sum(widths) + _GAP * (len(widths) - 1), max(heights)
        return max(widths) + 2 * (_GATEWAY + _GAP), sum(heights)


def _size(tree: Tree) -> Point:
    """Its width, and how far below its own line the next row may run."""
    if isinstance(tree, Block):
        return tree.size
    return (0, _TASK_HEIGHT) if tree is None else (_TASK_WIDTH, _TASK_HEIGHT + _EMPTY_ROW)


@dataclass(frozen=True)
class _Shape:
    element: Element
    x: int  # of its centre
    y: int
    width: int
    height: int

    def port(self, towards: Point) -> Point:
        """Where an arrow to or from a point straight beside or below it touches it."""
        if towards[1] > self.y:
            return self.x, self.y + self.height // 2
        return self.x + (self.width if towards[0] > self.x else -self.width) // 2, self.y


def as_bpmn(tree: Tree) -> bytes:
    root = Element("definitions", _DEFINITIONS)
    diagram = _Diagram(root)
    start = diagram.shape("startEvent", 100, 100, _EVENT, _EVENT)
    left = 100 + _EVENT + _GAP
    inside = diagram.draw(tree, left, 100, direction=1)
    end = diagram.shape("endEvent", left + _size(tree)[0] + _GAP, 100, _EVENT, _EVENT)
    diagram.through(start, inside, end, row=100)
    indent(root)
    return bytes(tostring(root, encoding="UTF-8", xml_declaration=True))


class _Diagram:
    def __init__(self, root: Element) -> None:
        self.process = SubElement(root, "process", id="process", isExecutable="false")
        drawing = SubElement(root, "bpmndi:BPMNDiagram", id="diagram")
        self.plane = SubElement(drawing, "bpmndi:BPMNPlane", id="plane", bpmnElement="process")

    def draw(self, tree: Tree, x: int, y: int, *, direction: int) -> tuple[_Shape, _Shape] | None:
        """Draws from `x` to the right (1) or left (-1). Returns the first and last shape."""
        if tree is None:
            return None
        if isinstance(tree, str):
            task = self.shape("task", x, y, _TASK_WIDTH, _TASK_HEIGHT, direction)
            task.element.set("name", _exact(tree))
            return task, task
        if tree.operator == "SEQUENCE":
            return self._sequence(tree, x, y, direction)
        return self._branches(tree, x, y, direction)

    def _sequence(
        self, block: Block, x: int, y: int, direction: int
    ) -> tuple[_Shape, _Shape] | None:
        parts: list[tuple[_Shape, _Shape]] = []
        for child in block.children:
            if part := self.draw(child, x, y, direction=direction):
                if parts:
                    self._arrow(parts[-1][1], part[0], row=y)
                parts.append(part)
            x += direction * (_size(child)[0] + _GAP)
        return (parts[0][0], parts[-1][1]) if parts else None

    def _branches(self, block: Block, x: int, y: int, direction: int) -> tuple[_Shape, _Shape]:
        kind = "parallelGateway" if block.operator == "PARALLEL" else "exclusiveGateway"
        width, is_loop = block.size[0], block.operator == "LOOP"
        first = self.shape(kind, x, y, _GATEWAY, _GATEWAY, direction)
        last = self.shape(kind, x + direction * width, y, _GATEWAY, _GATEWAY, -direction)
        split, join = (last, first) if is_loop else (first, last)
        split.element.set("gatewayDirection", "Diverging")
        join.element.set("gatewayDirection", "Converging")
        for n, child in enumerate(block.children):
            child_width, child_height = _size(child)
            margin = direction * ((width - child_width) // 2)
            if is_loop and n:
                inside = self.draw(child, x + direction * width - margin, y, direction=-direction)
                self.through(last, inside, first, row=y)
            else:
                inside = self.draw(child, x + margin, y, direction=direction)
                self.through(first, inside, last, row=y)
            y += child_height
        return first, last

    def shape(
        self, kind: str, x: int, y: int, width: int, height: int, direction: int = 1
    ) -> _Shape:
        name = f"{kind}_{len(self.process)}"
        centre = x + direction * width // 2
        drawn = SubElement(self.plane, "bpmndi:BPMNShape", id=f"{name}_shape", bpmnElement=name)
        if kind == "exclusiveGateway":
            drawn.set("isMarkerVisible", "true")
        box = {"x": centre - width // 2, "y": y - height // 2, "width": width, "height": height}
        SubElement(drawn, "dc:Bounds", {side: str(value) for side, value in box.items()})
        return _Shape(SubElement(self.process, kind, id=name), centre, y, width, height)

    def through(
        self, source: _Shape, inside: tuple[_Shape, _Shape] | None, target: _Shape, *, row: int
    ) -> None:
        if inside:
            self._arrow(source, inside[0], row=row)
        self._arrow(inside[1] if inside else source, target, row=row)

    def _arrow(self, source: _Shape, target: _Shape, *, row: int) -> None:
        name = f"flow_{len(self.process)}"
        ends = {"sourceRef": source.element.attrib["id"], "targetRef": target.element.attrib["id"]}
        SubElement(self.process, "sequenceFlow", {"id": name} | ends)
        SubElement(source.element, "outgoing").text = name
        incoming = Element("incoming")
        incoming.text = name
        target.element.insert(0, incoming)  # the schema wants these before the outgoing ones
        bends = [(shape.x, row) for shape in (source, target) if shape.y != row]
        path = [(source.x, source.y), *bends, (target.x, target.y)]
        drawn = SubElement(self.plane, "bpmndi:BPMNEdge", id=f"{name}_edge", bpmnElement=name)
        for x, y in (source.port(path[1]), *bends, target.port(path[-2])):
            SubElement(drawn, "di:waypoint", x=str(x), y=str(y))


def _exact(name: str) -> str:
    if re.search(NOT_IN_XML, name):
        raise InputError(
            f"The activity {quoted(name)} has a control character that BPMN cannot hold. "
            "Rename it in the log, or filter it out."
        )
    return name
