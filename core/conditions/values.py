"""The values that conditions hold, as people type them in TOML or Python."""

import math
import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from ..errors import InputError
from ..formatting import listed, quoted

Seconds = Annotated[float, "seconds"]  # also given as a timedelta, or as text such as "2 days"
Names = tuple[str, ...]  # also given as a list, or as one name

UNITS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}


def checked_value(name: str, value: Any, kind: Any) -> Any:
    """The value as its annotated type."""
    if get_origin(kind) in (Union, UnionType):
        if value is None:
            return None
        kind = next(option for option in get_args(kind) if option is not NoneType)
    if get_origin(kind) is Literal:
        if (choice := str(value).lower()) in get_args(kind):
            return choice
        wanted = listed(map(quoted, get_args(kind)), "or")
    else:
        convert, wanted = _CONVERTERS[kind]
        try:
            return convert(value)
        except (TypeError, ValueError, OverflowError):
            pass
    raise InputError(f"{name} takes {wanted}, not {quoted(str(value))}.")


def check_range(low: Any, high: Any, names: str, *, needed: bool = True) -> None:
    if needed and low is None and high is None:
        raise InputError(f"Give at least one of {names}.")
    if low is not None and high is not None and low > high:
        raise InputError(f"Of {names}, the first is past the second. Swap them.")


def range_in_words(low: Any, high: Any, shown: Callable[[Any], str]) -> str:
    if low is None or high is None:
        return f"at most {shown(high)}" if low is None else f"at least {shown(low)}"
    return shown(low) if low == high else f"{shown(low)} to {shown(high)}"


def seconds_as_text(seconds: float) -> str:
    """
    >>> seconds_as_text(172800), seconds_as_text(90), seconds_as_text(3600)
    ('2 days', '90 seconds', '1 hour')
    """
    whole = [unit for unit, size in UNITS.items() if seconds and seconds % size == 0]
    unit = whole[-1] if whole else "seconds"
    count = seconds / UNITS[unit]
    return f"{count:.15g} {unit.removesuffix('s' if count == 1 else '')}"


def _seconds(value: Any) -> float:
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, str):
        match = re.fullmatch(r"\s*([0-9.e+-]+)\s*([a-z]+?)s?\s*", value.lower())
        unit = {"hr": "h", "wk": "w"}.get(match[2], match[2]) if match else "?"
        sizes = [size for name, size in UNITS.items() if name.startswith(unit)]
        if not (match and sizes) or value.lower().rstrip().endswith("ms"):
            raise ValueError
        value = float(match[1]) * sizes[0]
    if _number(value) < 0:
        raise ValueError
    return float(value)


def _number(value: Any) -> float:
    if isinstance(value, bool | str) or not math.isfinite(value):
        raise ValueError
    return float(value)


def _count(value: Any) -> int:
    if _number(value) % 1 or value < 1:
        raise ValueError
    return int(value)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else f"{_number(value) and value}".removesuffix(".0")


def _names(value: Any) -> Names:
    several = isinstance(value, Iterable) and not isinstance(value, str | dict)
    if not (names := tuple(dict.fromkeys(map(_text, value if several else [value])))):
        raise ValueError
    return names


def _date(value: Any) -> date:
    if isinstance(value, datetime):
        raise TypeError
    return value if isinstance(value, date) else date.fromisoformat(value)


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise TypeError
    return value


_CONVERTERS: dict[Any, tuple[Callable[[Any], Any], str]] = {
    str: (_text, "a name in quotes"),
    Names: (_names, "a name or a list of names"),
    float: (_number, "a number"),
    int: (_count, "a whole number from 1"),
    bool: (_flag, "true or false"),
    date: (_date, "a day such as 2024-01-31"),
    Seconds: (_seconds, 'a length of time such as "30 minutes" or "2 days"'),
}
