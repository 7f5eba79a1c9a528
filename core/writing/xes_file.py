"""Writing XES."""

from typing import IO

import polars as pl

from ..formatting import NOT_IN_XML, counted
from ..log import EventLog
from ..naming import unused_name

_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<log xes.version="1849-2016" xmlns="http://www.xes-standard.org/">
<extension name="Concept" prefix="concept" uri="http://www.xes-standard.org/concept.xesext"/>
<extension name="Time" prefix="time" uri="http://www.xes-standard.org/time.xesext"/>
<extension name="Organizational" prefix="org" uri="http://www.xes-standard.org/org.xesext"/>
<extension name="Lifecycle" prefix="lifecycle" uri="http://www.xes-standard.org/lifecycle.xesext"/>
<classifier name="Activity" keys="concept:name"/>
"""
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    character: f"&#{ord(character)};" for character in "\t\n\r"
}
_BATCH_ROWS = 100_000


def write_xes(log: EventLog, table: pl.DataFrame, file: IO[bytes]) -> str | None:
    """`table` is the log's event table. Returns a notice if any text had to be changed."""
    keys = _keys(table.columns[1:], log.roles.transition)
    of_cases = [
        name for name in table.columns[5:] if _describes_cases(log, table[name], keys[name])
    ]
    tags = {name: _tag(name, key, table[name].dtype) for name, key in keys.items()}
    opening = _joined(
        pl.lit("<trace>"),
        _tag("case_id", "concept:name", pl.String()),
        *(tags.pop(name) for name in of_cases),
    )
    is_first = pl.Series(log.is_first)
    lines = _joined(
        pl.when(pl.col("\0first")).then(opening + "\n"),
        pl.lit("<event>"),
        *tags.values(),
        pl.lit("</event>\n"),
        pl.when(pl.col("\0last")).then(pl.lit("</trace>\n")),
    )
    marked = table.with_columns(
        **{"\0first": is_first, "\0last": is_first.shift(-1, fill_value=True)}
    )
    file.write(_HEAD.encode())
    unwritable = 0
    for batch in marked.iter_slices(_BATCH_ROWS):
        text = batch.select(lines).to_series()
        unwritable += int(text.str.count_matches(NOT_IN_XML).sum())
        file.write(text.str.replace_all(NOT_IN_XML, "\ufffd").str.join().item().encode())
    file.write(b"</log>\n")
    if not unwritable:
        return None
    return f"XML cannot hold control characters, so {counted(unwritable, 'was', 'were')} replaced."


def _keys(columns: list[str], transition: str | None) -> dict[str, str]:
    keys = {"activity": "concept:name", "timestamp": "time:timestamp", "resource": "org:resource"}
    keys |= {transition: "lifecycle:transition"} if transition in columns and transition else {}
    taken = {"case:concept:name", *keys.values()}
    for name in columns:
        if name not in keys:
            taken.add(keys.setdefault(name, unused_name(name, taken)))
    return {name: keys[name] for name in columns}


def _describes_cases(log: EventLog, values: pl.Series, key: str) -> bool:
    if key in ("lifecycle:transition", "start_timestamp") or log.n_cases == log.n_events:
        return False
    return (values.eq_missing(values.shift()) | pl.Series(log.is_first)).all()


def _tag(column: str, key: str, kind: pl.DataType) -> pl.Expr:
    if column in ("timestamp", "start_timestamp"):
        name = "date"
    else:
        name = "float" if kind.is_float() else "int" if kind.is_integer() else "string"
    opening = pl.lit(f'<{name} key="') + _escaped(pl.lit(key)) + '" value="'
    return opening + _escaped(pl.col(column).cast(pl.String)) + '"/>'


def _escaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(_ESCAPES)


def _joined(*parts: pl.Expr) -> pl.Expr:
    return pl.concat_str(parts, ignore_nulls=True)
