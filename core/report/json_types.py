"""JSON from elsewhere as our own dataclasses, if every value has the type of its field."""

import math
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

_hints = cache(get_type_hints)


def typed(kind: Any, value: Any) -> Any:
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return None if value is None else typed(inner[0], value)  # all are `X | None`
    if origin is tuple and isinstance(value, list):
        return tuple(typed(inner[0], each) for each in value)
    if origin is dict and isinstance(value, dict):
        return {key: typed(inner[1], each) for key, each in value.items()}
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        hints = _hints(kind)
        return kind(**{key: typed(hints.get(key), each) for key, each in value.items()})
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return value
    if (origin is Literal and value in inner) or (kind is not float and type(value) is kind):
        return value
    raise TypeError(f"not a {kind}")
