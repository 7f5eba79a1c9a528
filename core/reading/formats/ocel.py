"""OCEL 2.0, in JSON or SQLite, flattened so that each object of one type is a case."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from ...errors import ChoiceNeededError, InputError, not_found
from ...formatting import counted, quoted
from ...naming import unused_name
from ..settings import ReadSettings
from ..sources import Source
from ..table import Table
from ..values.moments import parse_moments
from .json_records import Fraction, table_of_records, whole_text
from .xml_stream import ACTIVITY, CASE

_TIME = "time:timestamp"
_NOT_OCEL = (
    "The file is not a whole OCEL 2.0 log: it is truncated, or lacks a part that the standard "
    "requires. Export it again as OCEL 2.0, or as CSV."
)


@dataclass(frozen=True)
class _Ocel:
    events: list[tuple[dict[str, Any], list[str]]]  # each event's values, and its objects
    object_types: dict[str, str]
    object_values: list[tuple[str, str, Any, Any]]  # object, attribute, from when, value


def is_ocel(document: object) -> bool:
    return isinstance(document, dict) and (
        {"objects", "events"} <= document.keys() or "ocel:events" in document
    )


def read_ocel_json(document: dict[str, Any], settings: ReadSettings) -> Table:
    try:
        events = [
            (
                {ACTIVITY: event["type"], _TIME: event.get("time"), "event id": event["id"]}
                | {item["name"]: item["value"] for item in event.get("attributes") or ()},
                [whole_text(link["objectId"]) for link in event.get("relationships") or ()],
            )
            for event in document["events"]
        ]
        types = {whole_text(item["id"]): whole_text(item["type"]) for item in document["objects"]}
        values = [
            (
                whole_text(item["id"]),
                whole_text(change["name"]),
                change.get("time"),
                change["value"],
            )
            for item in document["objects"]
            for change in item.get("attributes") or ()
        ]
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(_NOT_OCEL) from error
    return _flattened(_Ocel(events, types, values), settings.object_type)


def read_ocel_sqlite(source: Source, settings: ReadSettings) -> Table:
    address = f"{source.path.resolve().as_uri()}?mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            ocel = _from_database(database)
    except (sqlite3.Error, KeyError, UnicodeDecodeError) as error:
        raise InputError(_NOT_OCEL) from error
    return _flattened(ocel, settings.object_type)


def _from_database(database: sqlite3.Connection) -> _Ocel:
    # Tables only: a view could run a query of the file's choosing.
    listing = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    tables = {str(name).lower(): '"' + str(name).replace('"', '""') + '"' for (name,) in listing}

    def rows(table: str) -> Iterator[dict[str, Any]]:
        cursor = database.execute(f"SELECT * FROM {tables[table.lower()]}")
        names = [column[0] for column in cursor.description]
        return (dict(zip(names, map(_json_like, row), strict=True)) for row in cursor)

    def details(kind: str) -> Iterator[dict[str, Any]]:
        for entry in list(rows(f"{kind}_map_type")):
            yield from rows(f"{kind}_{entry['ocel_type_map']}")

    links: dict[str, list[str]] = {}
    for link in rows("event_object"):
        links.setdefault(link["ocel_event_id"], []).append(whole_text(link["ocel_object_id"]))
    by_event = {row.pop("ocel_id"): row for row in details("event")}
    events = []
    for event in rows("event"):
        own = dict(by_event.get(event["ocel_id"], {}))
        time = own.pop("ocel_time", None)
        head = {ACTIVITY: event["ocel_type"], _TIME: time, "event id": event["ocel_id"]}
        events.append((head | own, links.get(event["ocel_id"], [])))
    values = [
        (whole_text(row["ocel_id"]), name, row.get("ocel_time"), value)
        for row in details("object")
        for name, value in row.items()
        if value is not None
        and not name.startswith("ocel_")
        and row.get("ocel_changed_field") in (None, "", name)
    ]
    types = {whole_text(row["ocel_id"]): whole_text(row["ocel_type"]) for row in rows("object")}
    return _Ocel(events, types, values)


def _json_like(value: object) -> str | None:
    return None if value is None else Fraction(value) if isinstance(value, float) else str(value)


def _flattened(ocel: _Ocel, wanted: str | None) -> Table:
    kind = _object_type(Counter(ocel.object_types.values()), wanted)
    records: list[tuple[int, Any]] = []
    for number, (values, objects) in enumerate(ocel.events, start=1):
        cases = [name for name in dict.fromkeys(objects) if ocel.object_types.get(name) == kind]
        owners: list[str | None] = [*cases] or [None]
        records += [(number, {CASE: case} | values | {CASE: case}) for case in owners]
    table = table_of_records(records)
    if CASE not in table.cells.columns:
        raise InputError(f"No event concerns an object of type {quoted(kind)}. Choose another.")
    table = table.with_fault(table.cells[CASE].is_null(), f"Concerns no {kind}")
    if copies := len(records) - len(ocel.events):
        table = table.noting(
            f"An event that concerns several objects of type {quoted(kind)} is in the case of "
            f"each, which adds {counted(copies, 'row')}."
        )
    seen = set(table.cells[CASE])
    unseen = [name for name, of in ocel.object_types.items() if of == kind and name not in seen]
    return replace(
        _with_object_values(table, [change for change in ocel.object_values if change[0] in seen]),
        known_roles={"case": CASE, "activity": ACTIVITY},
        cases_without_events=tuple(unseen),
    )


def _object_type(counts: Counter[str], wanted: str | None) -> str:
    if not counts:
        raise InputError(_NOT_OCEL)
    if not wanted and len(counts) > 1:
        raise ChoiceNeededError(
            "The log is object-centric, so one object type has to serve as the case.",
            setting="object_type",
            choices={kind: f"{kind}, {counted(n, 'object')}" for kind, n in sorted(counts.items())},
        )
    for kind in sorted(counts, key=lambda kind: kind != wanted):
        if not wanted or kind.casefold() == wanted.casefold():
            return kind
    raise not_found("object type", str(wanted), counts)


def _with_object_values(table: Table, changes: list[tuple[str, str, Any, Any]]) -> Table:
    """Each event gets the values that its object had at that time."""
    if not changes:
        return table
    history = table_of_records(
        (0, {CASE: case, _TIME: time or "1970-01-01", "value": {name: value}})
        for case, name, time, value in changes
    )
    events, known = _on_timeline(table.cells).select(CASE, _TIME), _on_timeline(history.cells)
    events = events.with_row_index("row").sort(_TIME)
    columns, points = table.cells.to_dict(), set(table.point_columns)
    for key in history.cells.drop(CASE, _TIME, strict=False).columns:
        values = known.select(CASE, _TIME, value=key).drop_nulls().sort(_TIME, maintain_order=True)
        found = events.join_asof(values, on=_TIME, by=CASE, check_sortedness=False).sort("row")
        name = key.removeprefix("value/")
        name = unused_name(f"case:{name}" if name in columns else name, columns)
        columns[name] = found["value"]
        points |= {name} if key in history.point_columns else set()
    return replace(table, cells=pl.DataFrame(columns), point_columns=frozenset(points))


def _on_timeline(cells: pl.DataFrame) -> pl.DataFrame:
    times = cells.get_column(_TIME, default=cells[CASE].clear(cells.height))
    return cells.with_columns(parse_moments(times).time.to_physical().fill_null(0).alias(_TIME))
