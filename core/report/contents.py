"""A workpaper's contents as plain values. The report, the workbook and the manifest show these."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from ..formatting import counted, percent

Cell = str | int | float | bool | None
Look = Literal["score", "deviation", "share", "digits"]  # other decimals are shown like money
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

    @classmethod
    def of(
        cls,
        name: str,
        frame: pl.DataFrame,
        *,
        printed: int = MOST_ROWS,
        layout: Layout = "rows",
        looks: Mapping[str, Look] | None = None,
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
        )

    @classmethod
    def of_facts(
        cls, name: str, facts: Mapping[str, object], looks: Mapping[str, Look] | None = None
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
        )

    @property
    def remark(self) -> str:
        """Says which rows the report or the workbook leaves out."""
        if self.total <= self.printed:
            return ""
        kept = "all" if self.total == len(self.rows) else f"the first {len(self.rows):,}"
        shown = f"The first {self.printed:,} are shown. " if self.printed else ""
        return (
            f"{counted(self.total, 'row')}. {shown}The workbook's sheet “{self.name}” has {kept}."
        )

    def text(self, value: Cell, of: Cell) -> str:
        """`value` as the report prints it. `of` is its column, or in facts its item."""
        if value is None or isinstance(value, str):
            return value or ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        steady = round(value, 9) + 0  # noise in the last digit must not tip the rounding
        match self.looks.get(str(of)):
            case "score":
                return f"{steady:,.4f}"
            case "deviation":
                return f"{steady:.5f}"
            case "share":
                return percent(steady)
            case "digits":
                return str(steady)
        return f"{value:,}" if isinstance(value, int) else f"{steady:,.2f}"

    def is_numeric(self, column: int) -> bool:
        return any(type(row[column]) in (int, float) for row in self.rows[: self.printed])

    def as_json(self) -> object:
        if self.layout == "facts":
            return {item: value for item, value in self.rows}  # noqa: C416
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def as_frame(self) -> pl.DataFrame:
        """Each cell keeps its own type, so that a figure among texts is still a number."""
        return pl.DataFrame(
            pl.Series(name, [row[place] for row in self.rows], dtype=pl.Object)
            for place, name in enumerate(self.columns)
        )


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    dot: str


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
