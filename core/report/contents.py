"""A workpaper's contents as plain values. The report, the workbook and the manifest show these."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

Cell = str | int | float | bool | None
# Other decimals are shown like money.
Look = Literal["score", "deviation", "share", "digits", "time", "list"]
Layout = Literal["rows", "facts", "cards"]

MOST_ROWS = 200_000


@dataclass(frozen=True, kw_only=True)
class Table:
    name: str  # unique in a workpaper, and its sheet's name
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    total: int  # the rows that there were before `MOST_ROWS` was applied
    printed: int = MOST_ROWS  # how many of them the report shows
    layout: Layout = "rows"
    looks: Mapping[str, Look] = field(default_factory=dict)  # by column; in facts, by item
    worded: Collection[str] = ()  # those whose text is our own, which a later version may reword

    @classmethod
    def of(
        cls,
        name: str,
        frame: pl.DataFrame,
        *,
        printed: int = MOST_ROWS,
        layout: Layout = "rows",
        looks: Mapping[str, Look] | None = None,
        worded: Collection[str] = (),
    ) -> "Table":
        rows = [tuple(map(_cell, row)) for row in frame.head(MOST_ROWS).iter_rows()]
        return cls(
            name=name,
            columns=tuple(frame.columns),
            rows=rows,
            total=frame.height,
            printed=printed,
            layout=layout,
            looks=looks or {},
            worded=worded,
        )

    @classmethod
    def of_facts(
        cls,
        name: str,
        facts: Mapping[str, object],
        looks: Mapping[str, Look] | None = None,
        *,
        worded: Collection[str] = (),
    ) -> "Table":
        """Facts without a value are left out."""
        cells = ((item, _cell(value)) for item, value in facts.items())
        rows: list[tuple[Cell, ...]] = [row for row in cells if row[1] is not None]
        return cls(
            name=name,
            columns=("Item", "Value"),
            rows=rows,
            total=len(rows),
            layout="facts",
            looks=looks or {},
            worded=worded,
        )

    def as_json(self) -> object:
        if self.layout == "facts":
            return {item: value for item, value in self.rows}  # noqa: C416
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    svg: str
    # What its figures may be, however it is drawn: the counts of the activities and of the paths.
    # None is the start or the end.
    boxes: Mapping[str, int] = field(default_factory=dict)
    arrows: Mapping[tuple[str | None, str | None], int] = field(default_factory=dict)


@dataclass(frozen=True)
class Section:
    title: str
    statements: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()
    pictures: tuple[Picture, ...] = ()


def headed(frame: pl.DataFrame, headings: Mapping[str, str]) -> pl.DataFrame:
    """Those of the columns that the frame has and that hold something, under their headings."""
    present = (frame[name].alias(title) for name, title in headings.items() if name in frame)
    return pl.DataFrame(
        column
        for column in present
        if frame.is_empty() or any(_cell(value) is not None for value in column.drop_nulls())
    )


def by_currency(item: str, totals: Mapping[str, float]) -> dict[str, float]:
    return {f"{item}, {name}" if name else item: total for name, total in totals.items()}


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    return str(value) or None
