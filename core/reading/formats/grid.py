"""What CSV files and spreadsheets share: titles above the header, empty rows, repeated headers."""

import re
from collections.abc import Sequence
from statistics import median_high

import polars as pl

from ...errors import InputError
from ...naming import unused_name
from ..headings import suggests
from ..limits import check_shape
from ..table import Table, names_by_code, numbered, own_categories, safe_heading

HEAD_ROWS = 200
_VALUE = re.compile(r"[-+]?\d+(?:[-/.,:T ]\d+)*(?:Z|[-+]\d\d:?\d\d)?")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b.*|\d{4}-\d\d-\d\dT.*")
_MAIN_ROLES = ("case", "activity", "timestamp", "resource", "amount")


class NoHeaderError(InputError):
    """No row names two columns or more."""

    def __init__(self) -> None:
        super().__init__(
            "The file does not look like an event log: no row names its columns. "
            "Load a table with a header row, such as case, activity and timestamp."
        )


def roles_named(row: Sequence[str | None]) -> int:
    return sum(any(suggests(role, cell) for cell in row[:50] if cell) for role in _MAIN_ROLES)


def find_header(rows: Sequence[Sequence[str | None]]) -> int | None:
    """The position of the header among the first rows: as wide as the data, and all words."""
    filled = [[text for cell in row if cell and (text := cell.strip())] for row in rows]
    widths = [len(cells) for cells in filled if len(cells) > 1]
    if not widths:
        return None
    usual = median_high(widths)
    worded = []
    for position, cells in enumerate(filled):
        if len(cells) < max(2, usual / 2):
            continue
        is_data = sum(bool(_VALUE.fullmatch(cell)) for cell in cells) * 2 > len(cells)
        if not (is_data or any(map(_DATE.fullmatch, cells))):
            worded.append(position)
        elif worded and len(cells) >= usual:
            break  # the data has begun, so the header is above
    if not worded:
        return None
    named = [position for position in worded[:30] if roles_named(filled[position]) >= 2]
    wide = [position for position in worded if len(filled[position]) >= usual]
    header = next(iter([p for p in named if p in wide] or named or wide or worded))
    if not named and any(len(cells) >= usual for cells in filled[:header]):
        return None  # rows of data come first, so this is one of them
    return header


def table_below(header: Sequence[str | None], body: pl.DataFrame, first_row: int) -> Table:
    """`body` has the trimmed text of the rows under the header, and may be wider than it."""
    check_shape(body.height, body.width)
    headings = [" ".join((cell or "").split()) for cell in header]
    headings += [""] * (body.width - len(headings))
    columns: dict[str, pl.Series] = {}
    for position, (heading, values) in enumerate(zip(headings, body, strict=True)):
        if heading or values.null_count() < body.height:
            name = safe_heading(heading) or f"Unnamed {position + 1}"
            columns[unused_name(name, columns)] = values
    table = Table(pl.DataFrame(columns), numbered(body.height, first_row))
    if not body.height:
        return table
    named = [(heading, values) for heading, values in zip(headings, body, strict=True) if heading]
    repeats = _equals(*named[0])
    if repeats.any():
        for heading, values in named[1:]:
            repeats &= _equals(heading, values)
        table = table.with_fault(repeats.fill_null(False), "Repeats the header")
    return table


def _equals(text: str, values: pl.Series) -> pl.Series:
    return values.to_frame("cell").select(pl.col("cell") == text).to_series()


def without_empty_rows(table: Table) -> Table:
    if not all(column.has_nulls() for column in table.cells):
        return table
    filled = table.cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    return table.keep(filled | table.origin["fault"].is_not_null())


def trimmed(body: pl.LazyFrame, coded: Sequence[str] = ()) -> pl.DataFrame:
    """The text without spaces around it. In `coded` columns, each text is kept and trimmed once."""
    text = pl.exclude(coded).str.strip_chars()
    cells = body.with_columns(
        pl.when(text != "").then(text).name.keep(),
        *(pl.col(name).cast(own_categories()) for name in coded),
    ).collect(engine="streaming")
    return cells.with_columns(_trimmed_names(cells[name]) for name in coded)


def _trimmed_names(values: pl.Series) -> pl.Series:
    written = names_by_code(values)
    names = written.str.strip_chars()
    names = names.set(names == "", None)
    if names.equals(written):
        return values
    return names.cast(own_categories()).gather(values.to_physical())
