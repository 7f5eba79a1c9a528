"""A model as JSON, with its arrays, tables and estimators as parts beside it."""

from collections.abc import Callable
from dataclasses import fields
from io import BytesIO
from typing import Any

import numpy as np
import polars as pl

from .classes import class_named, name_of
from .estimators import estimator_bytes, library_of, read_booster, read_estimator

_COLLECTIONS = {kind.__name__: kind for kind in (tuple, list, frozenset)}
_READERS: dict[str, Callable[[bytes], Any]] = {
    "npy": lambda content: np.lib.format.read_array(BytesIO(content), allow_pickle=False),
    "table": lambda content: pl.read_parquet(BytesIO(content)),
    "column": lambda content: pl.read_parquet(BytesIO(content)).to_series(),
    "sklearn": read_estimator,
    "xgboost": read_booster,
}


def encode(model: object) -> tuple[Any, dict[str, bytes]]:
    """The JSON value, and the parts that it names."""
    parts: dict[tuple[str, bytes], str] = {}

    def part(kind: str, content: bytes) -> dict[str, str]:
        return {"part": parts.setdefault((kind, content), f"parts/{len(parts)}.{kind}")}

    def encoded(value: Any) -> Any:
        file = BytesIO()
        match value:
            case np.generic():
                return {"scalar": encoded(np.asarray(value))}
            case None | bool() | int() | float() | str():
                return value
            case tuple() | list() | frozenset() if type(value).__name__ in _COLLECTIONS:
                items = sorted(value) if isinstance(value, frozenset) else value
                return {type(value).__name__: [encoded(item) for item in items]}
            case dict():
                return {"dict": [[encoded(key), encoded(item)] for key, item in value.items()]}
            case np.ndarray():
                np.save(file, value, allow_pickle=False)
                return part("npy", file.getvalue())
            case pl.Series() | pl.DataFrame():
                pl.DataFrame(value).write_parquet(file, compression="uncompressed")
                return part("column" if isinstance(value, pl.Series) else "table", file.getvalue())
        if library := library_of(value):
            return part(library, estimator_bytes(value))
        name = name_of(type(value))
        own = {f.name: encoded(getattr(value, f.name)) for f in fields(value) if f.init}
        return {"object": [name, own]}

    return encoded(model), {name: content for (_, content), name in parts.items()}


def decode(tree: Any, read: Callable[[str], bytes]) -> Any:
    """`read` gives a part by its name. Only classes in the list are made."""
    parts: dict[str, Any] = {}

    def decoded(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        ((tag, content),) = value.items()
        match tag:
            case "part":
                if content not in parts:
                    parts[content] = _READERS[content.rpartition(".")[2]](read(content))
                return parts[content]
            case "scalar":
                return decoded(content)[()]
            case "dict":
                return {decoded(key): decoded(item) for key, item in content}
            case "object":
                name, own = content
                return class_named(name)(**{field: decoded(item) for field, item in own.items()})
        return _COLLECTIONS[tag](map(decoded, content))

    return decoded(tree)
