"""Array types, and the few operations on integer codes that every part needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def stable_order(codes: Ints) -> Ints:
    """The positions that sort codes in 0..2**31, keeping equal codes in their order."""
    # Sorting code and position as one integer is several times faster than a stable argsort.
    packed = (codes.astype(np.int64) << 32) | np.arange(len(codes))
    packed.sort()
    return packed & 0xFFFFFFFF


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start .. start + length`, end to end.

    >>> ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    before = np.cumsum(lengths) - lengths
    return np.asarray(np.repeat(starts - before, lengths) + np.arange(lengths.sum()))


def run_starts(values: NDArray[Any]) -> Mask:
    """True wherever a value differs from the one before it."""
    starts = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts
