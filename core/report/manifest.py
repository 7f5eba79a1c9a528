"""A workpaper's contents as its manifest holds them: the `results`, and their `outline`."""

import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from .contents import Cell, Layout, Look, Picture, Section, Table
from .json_types import typed

_DRAWING = re.compile(r"<svg [^<>]*>.*?</svg>", re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class TableOutline:
    name: str
    total: int | None  # None if it was not recorded
    printed: int
    layout: Layout
    looks: dict[str, Look]


@dataclass(frozen=True, kw_only=True)
class SectionOutline:
    title: str
    tables: tuple[TableOutline, ...]
    maps: tuple[str, ...]


def contents_as_json(sections: Sequence[Section]) -> dict[str, Any]:
    results = {
        "statements": {s.title: list(s.statements) for s in sections if s.statements},
        "maps": {p.title: p.caption for section in sections for p in section.pictures},
        "tables": {t.name: t.as_json() for section in sections for t in section.tables if t.rows},
    }
    return {"results": results, "outline": [asdict(_outline(section)) for section in sections]}


def recorded_sections(
    results: Any, outline: Sequence[SectionOutline], report: bytes, totals: dict[str, int]
) -> tuple[Section, ...]:
    """The sections that a pack records, with the maps as its report draws them.

    `totals` stand in where the outline has none. Raises `KeyError`, `TypeError` or `ValueError` if
    the results are not those of the outline.
    """
    statements = typed(dict[str, tuple[str, ...]], results["statements"])
    captions, tables = typed(dict[str, str], results["maps"]), dict(results["tables"])
    drawings = iter(_DRAWING.findall(report.decode(errors="replace")))
    sections = tuple(
        Section(
            section.title,
            statements.pop(section.title, ()),
            tuple(_table(one, tables.pop(one.name), totals) for one in section.tables),
            tuple(Picture(name, captions.pop(name), next(drawings, "")) for name in section.maps),
        )
        for section in outline
    )
    if statements or captions or tables or len(results) > 3:
        raise ValueError("there are results that no section shows")
    return sections


def _outline(section: Section) -> SectionOutline:
    tables = tuple(
        TableOutline(
            name=t.name, total=t.total, printed=t.printed, layout=t.layout, looks=dict(t.looks)
        )
        for t in section.tables
        if t.rows
    )
    maps = tuple(picture.title for picture in section.pictures)
    return SectionOutline(title=section.title, tables=tables, maps=maps)


def _table(outline: TableOutline, values: Any, totals: dict[str, int]) -> Table:
    rows: list[tuple[Cell, ...]]
    if outline.layout == "facts":
        columns: tuple[str, ...] = ("Item", "Value")
        rows = list(dict.items(values))
    else:
        (columns,) = {tuple(row) for row in values}
        rows = [tuple(dict.values(row)) for row in values]
    if not (rows and columns and all(_is_cell(cell) for row in rows for cell in row)):
        raise ValueError("not a table")
    return Table(
        name=outline.name,
        columns=columns,
        rows=rows,
        total=totals.get(outline.name, len(rows)) if outline.total is None else outline.total,
        printed=outline.printed,
        layout=outline.layout,
        looks=outline.looks,
    )


def _is_cell(value: object) -> bool:
    if isinstance(value, int | float):
        return abs(value) < 1e300 and math.isfinite(value)
    return value is None or isinstance(value, str)
