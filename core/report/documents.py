"""The report and the workbook, written from a workpaper's contents.

What this module and the templates write is part of the file format: `verify` writes a pack's
recorded contents again and expects the same report. So nothing here follows `core.formatting`, and
a new look needs a new format number.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..writing.excel_file import write_excel
from .contents import Cell, Section, Table
from .pack import FORMAT_VERSION
from .recipe import Recipe

_TEMPLATES = Path(__file__).resolve().parents[2] / "assets" / "workpaper"
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_TIME = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)? ?(.*)")
_LONGEST_WORD = re.compile(r"(\S{100})\S+")
_TURNS_TEXT_ROUND = re.compile("[\u202a-\u202e\u2066-\u2069]")  # the figures after it too
_LONGEST_IN_A_GRID = 1000


@dataclass(frozen=True)
class Documents:
    recipe: Recipe
    sections: Sequence[Section]
    version: int = FORMAT_VERSION

    @property
    def byline(self) -> str:
        at = datetime.fromisoformat(self.recipe.prepared_at).astimezone(UTC)
        by = f" by {self.recipe.prepared_by}" if self.recipe.prepared_by else ""
        day = f"{at.day} {MONTHS[at.month - 1]} {at.year}"
        return f"Prepared{by} on {day} at {at:%H:%M} UTC, with Casetrail."

    def report(self) -> bytes:
        """One HTML file with no script and no outside request."""
        environment = Environment(
            loader=FileSystemLoader(_TEMPLATES),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.globals |= {"zip": zip, "shown": self._shown, "remark": self._remark}
        environment.globals |= {"is_numeric": _is_numeric, "version": self.version}
        template = environment.get_template("report.html.jinja")
        page = template.render(title=self.recipe.title, byline=self.byline, sections=self.sections)
        return page.encode()

    def workbook(self) -> bytes:
        notes = [("Title", self.recipe.title), ("Title", self.byline)]
        for section in self.sections:
            cuts = (_left_out(table) for table in section.tables if table.total > len(table.rows))
            notes += [(section.title, text) for text in (*section.statements, *cuts)]
        sheets = {t.name: _sheet(t) for section in self.sections for t in section.tables if t.rows}
        sheets["Notes"] = pl.DataFrame(notes, ["Section", "Note"], orient="row")
        write_excel(sheets, file := BytesIO())
        return file.getvalue()

    def _remark(self, table: Table) -> str:
        """Says which rows the report leaves out."""
        if self.version == 1 or table.printed or table.total != len(table.rows):
            return _left_out(table)
        rows = f"{table.total:,} {'row' if table.total == 1 else 'rows'}"
        return f"In the workbook only: the sheet “{table.name}”, with {rows}."

    def _shown(self, table: Table, value: Cell, of: Cell) -> str:
        """`of` is the value's column, or in facts its item."""
        look = table.looks.get(str(of))
        if value is None:
            return ""
        if not isinstance(value, str):
            return _figure(value, look)
        if look == "time" and (time := _TIME.fullmatch(value)):
            year, month, day, clock, zone = time.groups()
            zone = "UTC" if zone == "+00:00" else zone
            return f"{int(day)} {MONTHS[int(month) - 1]} {year}, {clock} {zone}".rstrip()
        if look == "list" and "\n" in value:
            value = "\n".join(f"• {line}" for line in value.split("\n"))
        return value if self.version == 1 else _cut(value, table)


def _cut(text: str, table: Table) -> str:
    """The workbook has it as it is."""
    text = _LONGEST_WORD.sub(r"\1…", _TURNS_TEXT_ROUND.sub("", text))
    is_long = table.layout == "rows" and len(text) > _LONGEST_IN_A_GRID
    return f"{text[:_LONGEST_IN_A_GRID]}…" if is_long else text


def _figure(value: float, look: str | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    steady = round(value, 9) + 0  # noise in the last digit must not tip the rounding
    match look:
        case "score":
            return f"{steady:,.4f}"
        case "deviation":
            return f"{steady:.5f}"
        case "digits":
            return str(steady)
        case "share" if 0 < steady < 0.001 or 0.999 < steady < 1:
            return "<0.1%" if steady < 0.001 else ">99.9%"
        case "share":
            return f"{steady:.1%}" if 0 < steady < 0.1 or 0.99 < steady < 1 else f"{steady:.0%}"
    return f"{value:,}" if isinstance(value, int) else f"{steady:,.2f}"


def _left_out(table: Table) -> str:
    """Says which rows the report or the workbook leaves out."""
    if table.total <= table.printed:
        return ""
    rows = f"{table.total:,} {'row' if table.total == 1 else 'rows'}"
    kept = "all" if table.total == len(table.rows) else f"the first {len(table.rows):,}"
    shown = f"The first {table.printed:,} are shown. " if table.printed else ""
    return f"{rows}. {shown}The workbook's sheet “{table.name}” has {kept}."


def _is_numeric(table: Table, column: int) -> bool:
    return any(type(row[column]) in (int, float) for row in table.rows[: table.printed])


def _sheet(table: Table) -> pl.DataFrame:
    """Each cell keeps its own type, so that a figure among texts is still a number."""
    return pl.DataFrame(
        pl.Series(name, [row[place] for row in table.rows], dtype=pl.Object)
        for place, name in enumerate(table.columns)
    )
