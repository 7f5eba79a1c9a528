"""CSV, TSV and their kin."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from io import StringIO
from itertools import islice, zip_longest
from pathlib import Path

import polars as pl

from ...errors import InputError
from ..limits import MAX_LINE_BYTES, check_shape
from ..settings import ReadSettings
from ..sources import Source
from ..table import Table
from . import grid
from .decoding import decoded, encoding_of

_SEPARATORS = ",;\t|"
_HEAD_BYTES = 1 << 20
_BATCH_ROWS = 50_000

csv.field_size_limit(MAX_LINE_BYTES)


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: list[str]
    lines_before_body: int
    rows_before_body: int
    rows_are_full: bool  # every row has all its separators, so a short last one was cut off
    padded: bool  # a space follows each separator
    repetitive: list[int]  # the columns whose first rows repeat their values


def read_delimited(source: Source, settings: ReadSettings) -> Table:
    encoding = settings.encoding or encoding_of(source)
    head = decoded(source, encoding, limit=_head_size(source))
    layout = _layout(head)
    is_plain_utf8 = encoding == "utf_8" and re.search("\r(?!\n|$)", head) is None
    # Polars reads a file in place; anything else is first brought to UTF-8 and \n.
    content: Path | bytes = source.path
    if not is_plain_utf8:
        content = re.sub("\r(?!\n)", "\n", decoded(source, encoding)).encode(errors="replace")
    body = _regular_body(content, layout)
    overlong = None
    if body is None:
        body, overlong = _irregular_body(decoded(source, encoding), layout)
    table = grid.table_below(layout.header, body, layout.rows_before_body + 1)
    if overlong is not None:
        table = table.with_fault(overlong, "Has more cells than the header has columns")
    _refuse_if_cut_off(content, layout)
    if encoding == "cp1252" and not settings.encoding:
        table = table.noting(
            "The text was read as Western European (Windows-1252). "
            "If letters look wrong, name another encoding (--encoding)."
        )
    return replace(grid.without_empty_rows(table), point_is_usual=layout.separator == ",")


def _head_size(source: Source) -> int:
    """Enough bytes to hold the header and some rows, however wide they are."""
    for size in (_HEAD_BYTES, MAX_LINE_BYTES):
        head = source.head(size)
        if len(head) < size or head.count(b"\n") + head.count(b"\r") > 20:
            return size
    if not re.search(b"[\r\n]", head):
        raise InputError(
            f"The file's first line is longer than the limit of {MAX_LINE_BYTES >> 20} MB. "
            "Load a table with one row a line."
        )
    return MAX_LINE_BYTES


def _layout(head: str) -> _Layout:
    if "\0" in head:
        raise InputError(
            "The file is not text, or is in an encoding that it does not declare. "
            "Load a CSV, Excel, Parquet, JSON Lines, XES, MXML or OCEL file, or set --encoding."
        )
    if not head.strip():
        raise InputError("The file is empty. Export the log again.")
    declared = re.match(r'"?sep=([ -~\t])"?[\r\n]', head, re.IGNORECASE)
    separators = declared[1] if declared and declared[1] != '"' else _SEPARATORS
    layouts = [layout for mark in separators if (layout := _layout_with(head, mark))]
    if not layouts:
        raise grid.NoHeaderError
    best = max(
        layouts,
        key=lambda it: (grid.roles_named(it.header), it.rows_are_full, len(it.header)),
    )
    check_shape(0, len(best.header))
    return best


def _layout_with(head: str, separator: str) -> _Layout | None:
    reader = csv.reader(StringIO(head, newline=None), delimiter=separator, skipinitialspace=True)
    rows = [(row, reader.line_num) for row in islice(reader, grid.HEAD_ROWS)]
    check_shape(0, len(rows[0][0]))
    position = grid.find_header([row for row, _ in rows])
    if position is None:
        return None
    header, lines = rows[position]
    below = [row for row, _ in rows[position + 1 :] if any(row)][:-1]
    return _Layout(
        separator,
        header,
        lines_before_body=lines,
        rows_before_body=position + 1,
        rows_are_full=all(len(row) >= len(header) for row in below),
        padded=f'{separator} "' in head,
        repetitive=[
            position
            for position, cells in enumerate(zip_longest(*below))
            if position < len(header) and _is_repetitive(cells)
        ],
    )


def _is_repetitive(cells: tuple[str | None, ...]) -> bool:
    """Times are not counted: those that tie in the first rows are still nearly all different."""
    return len(set(cells)) * 2 <= len(cells) and not any(":" in (cell or "") for cell in cells)


def _regular_body(content: Path | bytes, layout: _Layout) -> pl.DataFrame | None:
    """The rows, if each follows the CSV standard and fits under the header."""
    if layout.padded:
        return None
    try:
        return grid.trimmed(
            pl.scan_csv(
                content,
                has_header=False,
                separator=layout.separator,
                skip_lines=layout.lines_before_body,
                schema=_schema(layout),
                glob=False,
                raise_if_empty=False,
            ),
            coded=[str(position) for position in layout.repetitive],
        )
    except pl.exceptions.PolarsError:
        return None


def _irregular_body(text: str, layout: _Layout) -> tuple[pl.DataFrame, pl.Series]:
    """The rows of a hand-edited file, and which of them spill past the header."""
    width, schema = len(layout.header), _schema(layout)
    batches, overlong = [pl.DataFrame(schema=schema)], []
    records = _records(text, layout)
    while batch := list(islice(records, _BATCH_ROWS)):
        extra = [len(row) - width for row in batch]
        # A separator that ends most rows is a habit. In one row, it has shifted the cells.
        habit = max(0, sorted(extra)[len(extra) // 2])
        for row, count in zip(batch, extra, strict=True):
            spills = count > 0 and (count > habit or any(map(str.strip, row[width:])))
            overlong.append(spills and any(map(str.strip, row)))
            if spills:
                row[width - 1] = layout.separator.join(row[width - 1 :]) if overlong[-1] else ""
            row[width:] = []
            row += [""] * (width - len(row))
        batches.append(pl.DataFrame(batch, schema=schema, orient="row"))
    return grid.trimmed(pl.concat(batches).lazy()), pl.Series(overlong, dtype=pl.Boolean)


def _records(text: str, layout: _Layout) -> Iterator[list[str]]:
    lines = islice(StringIO(text, newline=None), layout.lines_before_body, None)
    reader = csv.reader(lines, delimiter=layout.separator, skipinitialspace=True, strict=True)
    last_good = 0
    try:
        for row in reader:
            last_good = reader.line_num
            yield row
    except csv.Error as error:
        line = layout.lines_before_body + last_good + 1
        if "end of data" in str(error):
            problem = "is never closed, so the file may be truncated"
        else:
            problem = "does not enclose a whole cell"
        raise InputError(
            f"A quotation mark in line {line:,} {problem}. Mend that line, or export the log again."
        ) from error


def _refuse_if_cut_off(content: Path | bytes, layout: _Layout) -> None:
    if isinstance(content, Path):
        with content.open("rb") as file:
            file.seek(max(0, content.stat().st_size - _HEAD_BYTES))
            content = file.read()
    last_line = content[content.rfind(b"\n") + 1 :].decode(errors="replace")
    if not layout.rows_are_full or not last_line.strip() or last_line.count('"') % 2:
        return
    cells = last_line.split(layout.separator)
    is_footer = re.match(r"(?i)\W*(grand |sub)?(total|sum|end\b)", last_line) or (
        len(cells) == 1 and " " in last_line.strip()
    )
    if len(cells) < len(layout.header) and not is_footer:
        raise InputError(
            "The file is truncated: its last line stops part-way through a row. "
            "Copy or export it again."
        )


def _schema(layout: _Layout) -> pl.Schema:
    return pl.Schema({str(position): pl.String for position in range(len(layout.header))})
