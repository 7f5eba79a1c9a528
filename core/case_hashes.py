"""Case ids as numbers that are the same on every machine and in every release."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .log import EventLog
from .memo import per_log

Hashes = NDArray[np.uint64]


@per_log
def case_hashes(log: EventLog) -> Hashes:
    return id_hashes(log.case_ids)


def id_hashes(ids: pl.Series) -> Hashes:
    """Filter files hold these, so not Polars' hash, which changes between its releases."""
    lengths = ids.str.len_bytes().to_numpy().astype(np.int64)
    ends = np.cumsum(lengths)
    text = np.frombuffer(ids.str.join("").item().encode(), np.uint8)
    place = (np.arange(1, len(text) + 1) - np.repeat(ends - lengths, lengths)).astype(np.uint64)
    sums = np.append(np.uint64(0), np.cumsum(_mixed(place << np.uint64(8) | text)))
    return _mixed(sums[ends] - sums[ends - lengths])


def _mixed(values: Hashes) -> Hashes:
    for shift in (32, 29, 32):
        values *= np.uint64(0x9E3779B97F4A7C15)
        values ^= values >> np.uint64(shift)
    return values
