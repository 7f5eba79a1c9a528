"""Conditions as TOML tables."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields
from os import PathLike
from pathlib import Path
from typing import Any, get_args, get_type_hints

import tomli_w

from ..errors import InputError, not_found
from ..settings_files import parse_tables, read_settings_file
from .activities import EndsWith, HasActivity, KeepActivities, LacksActivity, Rework, StartsWith
from .attributes import AttributeRange, AttributeValue
from .clock import OnHoliday, OutsideHours
from .condition import Condition
from .controls import MissingStep, SamePerson, TooFast, TooSlow, WrongOrder
from .follows import Follows
from .limits import AmountOver, JustUnder
from .logic import And, Combination, Not, Or, check_depth
from .routes import Incomplete, VariantFrequency
from .segment import InSegment
from .timing import Duration, Period
from .values import Seconds, seconds_as_text
from .watch_list import WatchList
from .windows import SplitOrders, TooMany

MAX_FILTERS = 100
_USUALLY_ONE = ("activity", "needs", "first", "second", "by")  # written without brackets
KINDS: dict[str, type[Condition]] = {
    kind.kind: kind
    for kind in (
        *(Period, AttributeValue, AttributeRange, HasActivity, LacksActivity, KeepActivities),
        *(StartsWith, EndsWith, Follows, Duration, Rework, VariantFrequency, Incomplete),
        *(SamePerson, MissingStep, WrongOrder, TooFast, TooSlow, OutsideHours, OnHoliday),
        *(AmountOver, JustUnder, SplitOrders, TooMany, WatchList),
        *(InSegment, And, Or, Not),
    )
}


def load_filters(path: str | PathLike[str]) -> tuple[Condition, ...]:
    """The `[[filter]]` tables of a TOML file."""
    return parse_filters(read_settings_file(Path(path)))


def save_filters(filters: Iterable[Condition], path: str | PathLike[str]) -> None:
    Path(path).write_text(filters_as_toml(filters), encoding="utf-8")


def parse_filters(content: bytes) -> tuple[Condition, ...]:
    tables = parse_tables(content, "filter")
    if len(tables) > MAX_FILTERS:
        raise InputError(f"The file has more than the limit of {MAX_FILTERS} filters.")
    filters = []
    for number, table in enumerate(tables, start=1):
        try:
            filters.append(condition_from(table))
        except InputError as error:
            raise InputError(f"Filter {number}: {error}") from error
    return tuple(filters)


def filters_as_toml(filters: Iterable[Condition]) -> str:
    return tables_as_toml("filter", map(table_of, filters))


def tables_as_toml(heading: str, tables: Iterable[Mapping[str, Any]]) -> str:
    """Each under `[[heading]]`, however short it is."""
    texts = (tomli_w.dumps({heading: table}) for table in tables)
    return "\n".join(text.replace(f"[{heading}]", f"[[{heading}]]", 1) for text in texts)


def condition_from(table: object, *, depth: int = 1) -> Condition:
    if not isinstance(table, Mapping) or "kind" not in table:
        raise InputError('It needs a kind, such as kind = "has_activity".')
    values = {key.lower(): value for key, value in table.items()}
    name = str(values.pop("kind")).strip().lower()
    if name not in KINDS:
        raise not_found("kind", name, KINDS)
    own = fields(KINDS[name])
    if "activity" in values and "activities" in {f.name for f in own} - values.keys():
        values["activities"] = values.pop("activity")
    for key in values.keys() - {field.name for field in own}:
        raise not_found(f"setting of {name}", key, [field.name for field in own])
    for field in own:
        if field.default is MISSING and field.name not in values:
            raise InputError(f"{name} needs a value for {field.name}.")
    if issubclass(KINDS[name], Combination):
        check_depth(depth)
        parts = values["conditions"]
        parts = parts if isinstance(parts, list) else [parts]
        values["conditions"] = [condition_from(part, depth=depth + 1) for part in parts]
    return KINDS[name](**values)


def table_of(condition: Condition) -> dict[str, Any]:
    hints = get_type_hints(type(condition), include_extras=True)
    table: dict[str, Any] = {"kind": condition.kind}
    for field in sorted(fields(condition), key=lambda field: field.name == "exclude"):
        if (value := getattr(condition, field.name)) != field.default:
            is_time = Seconds in (hints[field.name], *get_args(hints[field.name]))
            if field.name == "conditions":
                value = [table_of(part) for part in value]
            elif isinstance(value, tuple) and len(value) == 1 and field.name in _USUALLY_ONE:
                value = value[0]
            table[field.name] = seconds_as_text(value) if is_time else value
    return table
