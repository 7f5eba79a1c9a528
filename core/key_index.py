"""Finding a few keys in a long table, without reading all of it each time."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .arrays import Ints, ranges

_FEW = 1_000  # with more keys, a join with the whole table is as quick


class KeyIndex:
    """
    >>> index = KeyIndex(pl.DataFrame({"id": ["a", "b", "c"], "n": [1, 2, 3]}), "id")
    >>> index.rows_for(pl.Series(["c", "x", "c"])).rows()
    [('c', 3)]
    """

    def __init__(self, table: pl.DataFrame, key: str) -> None:
        self._table, self._key = table, key

    def rows_for(self, keys: pl.Series) -> pl.DataFrame:
        """Every row with one of these keys, and perhaps others: join with the result."""
        if len(keys) > _FEW:
            return self._table
        (order, hashes), wanted = self._sorted, np.unique(keys.hash().to_numpy())
        first, end = (np.searchsorted(hashes, wanted, side) for side in ("left", "right"))
        return self._table[order[ranges(first, end - first)]]

    @cached_property
    def _sorted(self) -> tuple[Ints, NDArray[np.uint64]]:
        hashes = self._table[self._key].hash().to_numpy()
        order = np.argsort(hashes)
        return order, hashes[order]
