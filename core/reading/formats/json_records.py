"""JSON Lines, or a JSON list, with one object an event."""

import json
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from ...errors import InputError
from ..limits import check_nesting, too_deep
from ..table import SparseColumns, Table, numbered


class Fraction(str):
    """A JSON number with a decimal point, as it was written."""


_NOT_SPACE = re.compile(r"\S")
_LIKE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
# Numbers stay text: as floats, long ids would merge.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=Fraction, parse_constant=lambda _: None)


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value in the text, with the line that it starts in."""
    position, line = 0, 1
    while found := _NOT_SPACE.search(text, position):
        begin = found.start()
        line += text.count("\n", position, begin)
        try:
            value, position = _DECODER.raw_decode(text, begin)
        except RecursionError as error:
            raise too_deep() from error
        except json.JSONDecodeError as error:
            at_end = "\n" not in text[error.pos :].rstrip()
            problem = "truncated or damaged" if at_end else "not valid JSON"
            raise InputError(
                f"The file is {problem} in line {error.lineno:,}. Copy or export it again."
            ) from error
        yield line, value
        line += text.count("\n", begin, position)


def whole_text(value: object) -> str:
    """Text without the half characters that JSON escapes can spell."""
    text = str(value)
    return text if text.isascii() else text.encode(errors="replace").decode()


def table_of_records(records: Iterable[tuple[int, Any]]) -> Table:
    """`records` pairs each object with its row number."""
    columns, lists = SparseColumns(), set()
    fractions: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
    rows: list[int] = []

    def add(key: str, value: Any, depth: int) -> None:
        if isinstance(value, str):
            columns.add(key, len(rows), whole_text(value))
            if type(value) is Fraction:
                fractions[key].append(len(columns[key][1]) - 1)
        elif isinstance(value, bool):
            columns.add(key, len(rows), str(value).lower())
        elif value is not None:
            check_nesting(depth)
            if isinstance(value, list) and len(value) > 1:
                lists.add(key)
            for name, part in value.items() if isinstance(value, dict) else enumerate(value):
                inner = f"{key}/{name}".removeprefix("/") if isinstance(name, str) else key
                add(whole_text(inner), part, depth + 1)

    for row, record in records:
        if not isinstance(record, dict):
            raise InputError(
                f"Record {row:,} is not a JSON object. Export one object an event, "
                'such as {"case": "1", "activity": "Pay"}.'
            )
        if record:
            add("", record, 1)
            rows.append(row)
    if not columns:
        raise InputError("The file holds no events. Export the log again with its events.")
    for key, places in fractions.items():
        _keep_from_thousands(columns[key][1], places)
    origin = numbered(len(rows)).with_columns(source_row=pl.Series(rows, dtype=pl.UInt32))
    within_lists = tuple(f"{key}/" for key in lists)
    return Table(
        columns.to_frame(len(rows)),
        origin,
        point_columns=frozenset(fractions),
        list_columns=frozenset(key for key in columns if f"{key}/".startswith(within_lists)),
    )


def _keep_from_thousands(values: list[str], fractions: Iterable[int]) -> None:
    """Beside text such as "5,50", the number 1.234 would be read as 1234. 1.2340 cannot be."""
    if "," in "".join(values):
        for place in fractions:
            if _LIKE_THOUSANDS.fullmatch(values[place]):
                values[place] += "0"
