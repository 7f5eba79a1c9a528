"""Rows taken from a database: a line that declares them, then PostgreSQL's own CSV.

Its bytes depend on the data alone, and not on the query, the day or a library's release, so its
hash identifies the data. docs/databases.md describes it. It is a stored format.
"""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

import polars as pl

from ...errors import InputError
from ...formatting import listed, quoted
from ...naming import unused_name
from ..limits import MAX_LINE_BYTES, check_shape
from ..settings import ReadSettings
from ..sources import Source
from ..table import Table, as_text, numbered, safe_heading
from .grid import trimmed, without_empty_rows

MAGIC = b"Casetrail extract 1 "
Kind = Literal["text", "number", "instant"]
_SAMPLE_ROWS = 20_000
_DAMAGED = "The extract is truncated or damaged. Copy it again, or read the database anew."


class Column(NamedTuple):
    name: str
    kind: Kind


def extract_heading(columns: Sequence[Column], rows: int) -> bytes:
    """As long for any number of rows, so that it can be written again once they are counted."""
    return MAGIC + f"{rows:012} {json.dumps(columns)}\n".encode()


def read_extract(source: Source, settings: ReadSettings) -> Table:
    rows, columns = _declared(source)
    check_shape(rows, len(columns))
    schema = pl.Schema(dict.fromkeys(columns, pl.String))
    try:
        body = pl.scan_csv(source.path, has_header=False, skip_lines=1, schema=schema, glob=False)
        first = body.head(_SAMPLE_ROWS).collect()
        cells = trimmed(body, coded=[values.name for values in first if _is_worth_coding(values)])
    except pl.exceptions.PolarsError as error:
        raise InputError(_DAMAGED) from error
    if cells.height != rows:
        raise InputError(_DAMAGED)
    numbers = [name for name, kind in columns.items() if kind == "number"]
    if settings.decimal == ",":  # meant for text, it must not turn a declared 1.234 into 1234
        cells = cells.with_columns(as_text(cells[n]).str.replace(r"\.", ",") for n in numbers)
        numbers = []
    table = Table(cells, numbered(rows), point_columns=frozenset(numbers))
    instants = [quoted(name) for name, kind in columns.items() if kind == "instant"]
    if instants and not settings.timezone:
        table = table.noting(
            f"The database keeps no local clock for {listed(instants)}, so its hours are those of "
            "UTC. If that is the steps' time, set the local clock of the workplace (--timezone)."
        )
    return without_empty_rows(table)


def _is_worth_coding(first: pl.Series) -> bool:
    """Whether its values repeat. Times that tie in the first rows are still mostly different."""
    return first.n_unique() * 2 <= len(first) and not first.str.contains(":").any()


def _declared(source: Source) -> tuple[int, dict[str, str]]:
    """The number of rows, and each column's kind by a name that no other has."""
    with source.path.open("rb") as file:
        count, _, declared = file.readline(MAX_LINE_BYTES).removeprefix(MAGIC).partition(b" ")
        file.seek(-1, 2)
        is_whole = file.read() == b"\n"
    columns: dict[str, str] = {}
    try:
        rows, pairs = int(count), json.loads(declared)
        check_shape(0, len(pairs))
        for name, kind in pairs:
            heading = safe_heading(" ".join(name.split())) or f"Unnamed {len(columns) + 1}"
            heading.encode()  # JSON can hold half a character
            columns[unused_name(heading, columns)] = kind
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(_DAMAGED) from error
    if not is_whole or not columns:
        raise InputError(_DAMAGED)
    return rows, columns
