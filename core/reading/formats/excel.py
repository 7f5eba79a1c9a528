"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from dataclasses import replace

import fastexcel
import polars as pl

from ...errors import ChoiceNeededError, InputError, not_found
from ...formatting import quoted
from ..limits import check_shape
from ..settings import ReadSettings
from ..sources import Source
from ..table import Table
from . import grid


def read_excel(source: Source, settings: ReadSettings) -> Table:
    try:
        _check_extent(source)
        workbook = fastexcel.read_excel(source.path.read_bytes())
        sheets = {
            name: _cells(workbook, name) for name in _wanted(workbook.sheet_names, settings.sheet)
        }
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(
            "The file is not a workbook, or is truncated or protected by a password. "
            "Open it in Excel and save it again as .xlsx or CSV."
        ) from error
    headers = {
        name: position
        for name, cells in sheets.items()
        if (position := grid.find_header(cells.head(grid.HEAD_ROWS).rows())) is not None
    }
    if not headers:
        raise grid.NoHeaderError
    logs = [name for name, at in headers.items() if grid.roles_named(sheets[name].row(at)) >= 2]
    if len(headers) > 1 and len(logs) != 1:
        raise ChoiceNeededError(
            "The workbook has several sheets that could hold the log.",
            setting="sheet",
            choices={name: name for name in headers},
        )
    name = next(iter(logs or headers))
    cells, position = sheets[name], headers[name]
    table = grid.table_below(cells.row(position), cells.slice(position + 1), position + 2)
    if len(sheets) > 1:
        table = table.noting(f"Only the sheet {quoted(name)} was read. --sheet names another.")
    sheet = name if len(workbook.sheet_names) > 1 else None
    return replace(grid.without_empty_rows(table), sheet=sheet)


def _wanted(names: list[str], sheet: str | None) -> list[str]:
    if not sheet:
        return names
    matches = [name for name in names if name.strip().casefold() == sheet.strip().casefold()]
    if not matches:
        raise not_found("sheet", sheet, names)
    return matches[:1]


def _cells(workbook: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    return grid.trimmed(sheet.to_polars().lazy()) if sheet.width else pl.DataFrame()


def _check_extent(source: Source) -> None:
    """One stray cell far to the right makes the reader allocate every cell before it."""
    if not zipfile.is_zipfile(source.path):
        return
    with zipfile.ZipFile(source.path) as archive:
        for name in archive.namelist():
            if "worksheets/" not in name:
                continue
            with archive.open(name) as sheet:
                overlap = b""
                while chunk := sheet.read(1 << 22):
                    for letters, row in set(re.findall(rb' r="([A-Z]{3})(\d+)"', overlap + chunk)):
                        column = sum((c - 64) * 26**p for p, c in enumerate(reversed(letters)))
                        check_shape(int(row[:9]), column)
                    overlap = chunk[-32:]
