"""Array types, and the few operations on integer codes that every part needs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# Arrays this long stay in the processor's cache, and their memory is reused, not mapped anew.
BLOCK = 2**16
FEW_ROWS = 200  # up to here, a loop in Python is quicker than handing the work to Polars


def stable_order(codes: Ints) -> Ints:
    """The positions that sort codes in 0..2**31, keeping equal codes in their order."""
    # Sorting code and position as one integer is several times faster than a stable argsort.
    packed = codes.astype(np.int64)
    packed <<= 32
    packed |= np.arange(len(codes))
    packed.sort()
    packed &= 0xFFFFFFFF
    return packed


def sorted_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """Keys of any size, sorted, and their positions. Equal keys keep their order.

    >>> [part.tolist() for part in sorted_with_order(np.array([2**40, 5, 5]))]
    [[5, 5, 1099511627776], [1, 2, 0]]
    """
    shift = len(keys).bit_length()
    if not len(keys) or keys.min() < 0 or int(keys.max()).bit_length() + shift > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    packed = np.left_shift(keys, shift, dtype=np.int64)
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & ((1 << shift) - 1)
    packed >>= shift
    return packed, order


def blocks(length: int, size: int = BLOCK) -> Iterator[slice]:
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def whole_cases(case: Ints, size: int = BLOCK) -> Iterator[slice]:
    """`blocks` of rows that cut through no case. `case` ascends.

    >>> list(whole_cases(np.array([0, 0, 0, 1, 1, 2]), 2))
    [slice(0, 3, None), slice(3, 6, None)]
    """
    cuts = [*dict.fromkeys(np.searchsorted(case, case[::size]).tolist()), len(case)]
    return map(slice, cuts, cuts[1:])


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start .. start + length`, end to end.

    >>> ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    before = np.cumsum(lengths) - lengths
    positions = np.arange(lengths.sum())
    positions += np.repeat(starts - before, lengths)
    return positions


def marked(positions: Ints, length: int) -> Mask:
    """
    >>> marked(np.array([2, 0, 2]), 4).tolist()
    [True, False, True, False]
    """
    marks = np.zeros(length, dtype=bool)
    marks[positions] = True
    return marks


def run_starts(values: NDArray[Any]) -> Mask:
    """True wherever a value differs from the one before it."""
    starts = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts
