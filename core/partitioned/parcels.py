"""Values as they rest on workers and travel between them."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import InputError


@dataclass(frozen=True, repr=False)
class Parcel:
    """Compressed, so Dask knows its size and spills it. It shows no data in a worker's log."""

    content: bytes
    size: int
    refusal: str | None = None  # in place of a value: Dask would log an error, and what it quotes

    @classmethod
    def of(cls, value: object) -> "Parcel":
        import pyarrow as pa

        pickled = pickle.dumps(value, protocol=pickle.HIGHEST_PROTOCOL)
        return cls(pa.compress(pickled, "zstd", asbytes=True), len(pickled))

    def opened(self) -> Any:
        import pyarrow as pa

        if self.refusal is not None:
            raise InputError(self.refusal)
        return pickle.loads(pa.decompress(self.content, self.size, "zstd"))

    def __sizeof__(self) -> int:
        return len(self.content)


def worked(work: Callable[..., object], *arguments: object) -> Parcel:
    try:
        return Parcel.of(work(*map(_opened, arguments)))
    except InputError as error:
        return Parcel(b"", 0, str(error))


def split(cut: Callable[[Any, int], list[Any]], count: int, whole: Parcel) -> list[Parcel]:
    if whole.refusal is not None:
        return [whole] * count
    return [Parcel.of(piece) for piece in cut(whole.opened(), count)]


def _opened(value: object) -> object:
    if isinstance(value, list):
        return list(map(_opened, value))
    return value.opened() if isinstance(value, Parcel) else value
