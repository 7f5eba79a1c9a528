"""Values as they rest on workers and travel between them."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from io import BytesIO
from typing import Any

import polars as pl

from ..errors import InputError
from ..log import EventLog


@dataclass(frozen=True, repr=False)
class Parcel:
    """Bytes, so Dask knows its size and spills it. It shows no data in a worker's log."""

    content: bytes
    refusal: str | None = None  # in place of a value: Dask would log an error, and what it quotes

    @classmethod
    def of(cls, value: object) -> "Parcel":
        _Packer(content := BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
        return cls(content.getvalue())

    def opened(self) -> Any:
        if self.refusal is not None:
            raise InputError(self.refusal)
        return pickle.loads(self.content)

    def __sizeof__(self) -> int:
        return len(self.content)


class _Packer(pickle.Pickler):
    """Tables are compressed, to about a tenth."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, pl.DataFrame) and value.width:
            return _unpacked, (value.write_ipc(None, compression="zstd").getvalue(),)
        if isinstance(value, EventLog):  # without what it has cached
            return EventLog, tuple(getattr(value, own.name) for own in fields(value) if own.init)
        return NotImplemented


def _unpacked(table: bytes) -> pl.DataFrame:
    return pl.read_ipc(table).rechunk()


def worked(work: Callable[..., object], *arguments: object) -> Parcel:
    return worked_apart(1, lambda *values: [work(*values)], *arguments)[0]


def worked_apart(
    count: int, work: Callable[..., Sequence[object]], *arguments: object
) -> list[Parcel]:
    try:
        return list(map(Parcel.of, work(*map(_opened, arguments))))
    except InputError as error:
        return [Parcel(b"", str(error))] * count


def _opened(value: object) -> object:
    if isinstance(value, list):
        return list(map(_opened, value))
    return value.opened() if isinstance(value, Parcel) else value
