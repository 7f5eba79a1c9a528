"""Excel workbooks in which text stays text, however long the table."""

import math
import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from itertools import count
from tempfile import TemporaryDirectory
from typing import IO, Any

import polars as pl

from ..errors import InputError
from ..formatting import counted

ROWS_A_SHEET = 1_048_575  # under the headings
MOST_COLUMNS = 16_384
MOST_CELLS = 50_000_000
LONGEST_TEXT = 32_767
_LARGEST_EXACT = 10**15  # Excel keeps 15 digits
_LONGEST_SHEET_NAME = 31
_CREATED = datetime(2000, 1, 1)  # fixed, so that the same tables give the same bytes


def write_excel(
    sheets: Mapping[str, pl.DataFrame], file: IO[bytes], *, rows_a_sheet: int = ROWS_A_SHEET
) -> str | None:
    """Write each table to a sheet of that name. Returns a notice if one was split or text cut."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    _check_size(sheets)
    notices, cut = [], 0
    # Rows pass through files, which hold users' data: keep them private, and leave none behind.
    with TemporaryDirectory(prefix="casetrail-") as folder:
        book = Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        book.set_properties({"created": _CREATED})
        names: set[str] = set()
        for title, table in sheets.items():
            firsts = range(0, max(table.height, 1), rows_a_sheet)
            for first, name in zip(firsts, _sheet_names(title, names), strict=False):
                cut += _Sheet(book, name).fill(_for_cells(table.slice(first, rows_a_sheet)))
            if len(firsts) > 1:
                notices.append(
                    f"A sheet holds {rows_a_sheet:,} rows, so the {table.height:,} rows of "
                    f"“{title}” run over {len(firsts)} sheets."
                )
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, which callers explain
    if cut:
        notices.append(
            f"A cell holds {LONGEST_TEXT:,} characters, so {counted(cut, 'text was', 'texts were')}"
            " cut. CSV keeps all of it."
        )
    return " ".join(notices) or None


class _Sheet:
    def __init__(self, book: Any, name: str) -> None:
        self._cells = book.add_worksheet(name)
        self._bold = book.add_format({"bold": True})
        self._day = book.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._cut = 0

    def fill(self, table: pl.DataFrame) -> int:
        """Returns the number of texts that were cut."""
        for place, column in enumerate(table.head(200)):
            longest = max(len(str(value)) for value in (column.name, *column.drop_nulls()))
            self._cells.set_column(place, place, min(longest + 3, 60))
            self._text(0, place, column.name, self._bold)
        self._cells.freeze_panes(1, 0)
        if table.width:
            self._cells.autofilter(0, 0, table.height, table.width - 1)
        for row, values in enumerate(table.iter_rows(), start=1):
            for place, value in enumerate(values):
                if value is not None:
                    self._write(row, place, value)
        return self._cut

    def _write(self, row: int, place: int, value: object) -> None:
        if isinstance(value, str):
            self._text(row, place, value)
        elif isinstance(value, bool):
            self._cells.write_boolean(row, place, value)
        elif (isinstance(value, float) and math.isfinite(value)) or (
            isinstance(value, int) and abs(value) < _LARGEST_EXACT
        ):
            self._cells.write_number(row, place, value)
        elif isinstance(value, date) and value.year > 1900:  # Excel's calendar begins there
            look = self._moment if isinstance(value, datetime) else self._day
            self._cells.write_datetime(row, place, value, look)
        else:
            self._text(row, place, str(value))

    def _text(self, row: int, place: int, text: str, *look: object) -> None:
        if len(text) > LONGEST_TEXT:
            self._cut += 1
            text = text[: LONGEST_TEXT - 1] + "…"
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes that for markup
            self._cells.write_rich_string(row, place, text[0], text[1], text[2:], *look)
        elif text:
            self._cells.write_string(row, place, text, *look)


def _for_cells(table: pl.DataFrame) -> pl.DataFrame:
    # A cell has no time zone, so a time with one keeps it as text.
    return table.with_columns(
        pl.col(pl.Float32, pl.Float64).fill_nan(None),
        pl.selectors.datetime(time_zone="*").dt.to_string("iso:strict"),
    )


def _check_size(sheets: Mapping[str, pl.DataFrame]) -> None:
    cells = sum(table.height * table.width for table in sheets.values())
    if cells > MOST_CELLS or any(table.width > MOST_COLUMNS for table in sheets.values()):
        raise InputError(
            f"That is too large for a workbook: the limits are {MOST_CELLS:,} cells and "
            f"{MOST_COLUMNS:,} columns. Write it as CSV, or filter the log first."
        )


def _sheet_names(title: str, used: set[str]) -> Iterator[str]:
    """Names that Excel accepts and that are not in `used`, which gains each one given."""
    stem = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", title).strip() or "Sheet"
    for number in count(1):
        ending = f" ({number})" if number > 1 else ""
        name = stem[: _LONGEST_SHEET_NAME - len(ending)] + ending
        if name.casefold() not in used:
            used.add(name.casefold())
            yield name
