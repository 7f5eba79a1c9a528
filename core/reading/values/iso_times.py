"""The quick way to read times that a program wrote in ISO 8601: arithmetic on their bytes.

It takes a column only if every cell is plainly valid. Anything else is left to `moments.py`.
"""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...arrays import Ints
from ...side_by_side import each

_LAYOUT = re.compile(
    rb"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.(?P<fraction>\d{1,9}))?"
    rb"(?P<zone>Z|[-+]\d\d(?::?(?P<minutes>\d\d))?)?"
)
_ROWS_AT_ONCE = 2**15  # so that the work stays in the processor's cache
_NO_OFFSET = np.iinfo(np.int16).min
_YEARS = (1000, 9998)


class _IrregularError(Exception):
    pass


def read_iso_times(cells: pl.Series) -> tuple[pl.Series, pl.Series] | None:
    """Each cell's time in UTC and its offset in minutes, or None if any cell needs more care."""
    if cells.dtype != pl.String or not cells.count():
        return None
    filled = cells.drop_nulls()
    times, offsets = np.empty(len(filled), np.int64), np.empty(len(filled), np.int16)

    def read(start: int) -> None:
        rows = slice(start, start + _ROWS_AT_ONCE)
        times[rows], offsets[rows] = _of_any_length(filled[rows].cast(pl.Binary))

    try:
        read(0)  # most other columns fail here
        each(read, range(_ROWS_AT_ONCE, len(filled), _ROWS_AT_ONCE), rows=len(filled))
    except _IrregularError:
        return None
    time, offset = pl.Series(times).cast(pl.Datetime("us")), pl.Series(offsets)
    offset = offset.set(offset == _NO_OFFSET, None)
    if not cells.has_nulls():
        return time, offset
    place = (cells.is_not_null().cum_sum() - 1).set(cells.is_null(), None)
    return time.gather(place), offset.gather(place)


def _of_any_length(cells: pl.Series) -> tuple[Ints, Ints]:
    lengths = cells.bin.size().to_numpy()
    if lengths.min() == lengths.max():
        return _of_one_length(cells)
    times, offsets = np.empty(len(cells), np.int64), np.empty(len(cells), np.int16)
    for length in np.flatnonzero(np.bincount(lengths)):
        rows = np.flatnonzero(lengths == length)
        times[rows], offsets[rows] = _of_one_length(cells.gather(rows))
    return times, offsets


def _of_one_length(cells: pl.Series) -> tuple[Ints, Ints]:
    layout = _LAYOUT.fullmatch(cells[0])
    if layout is None:
        raise _IrregularError
    rows = cells.bin.reinterpret(dtype=pl.Array(pl.UInt8, layout.end())).to_numpy()
    places = np.ascontiguousarray(rows.T)  # one row for each place in the text
    sign = layout.start("zone") if layout["zone"] not in (None, b"Z") else None
    _check_like_first(places, sign)

    def number(start: int, digits: int = 2, most: int | None = None) -> Ints:
        value = np.zeros(len(cells), np.int32)
        for place in places[start : start + digits]:
            value *= 10
            value += place & 15
        if most is not None and value.max() > most:
            raise _IrregularError
        return value

    offset: Ints = np.full(len(cells), 0 if layout["zone"] else _NO_OFFSET, np.int32)
    clock = number(11, most=23) * 3600 + number(14, most=59) * 60 + number(17, most=59)
    if sign is not None:
        offset = number(sign + 1, most=19) * 60
        if layout["minutes"]:
            offset += number(layout.start("minutes"), most=59)
        offset = np.where(places[sign] == ord("-"), -offset, offset)
        clock -= offset * 60
    time = (_days(number(0, 4), number(5, most=12), number(8)) * 86_400 + clock) * 1_000_000
    if layout["fraction"]:
        digits = min(len(layout["fraction"]), 6)
        time += number(layout.start("fraction"), digits) * 10 ** (6 - digits)
    return time, offset


def _check_like_first(places: NDArray[np.uint8], sign: int | None) -> None:
    """Every cell has digits where the first has, and the same marks between them."""
    for position, place in enumerate(places):
        if position == sign:
            fits = ((place == ord("+")) | (place == ord("-"))).all()
        elif chr(place[0]).isdigit():
            fits = place.min() >= ord("0") and place.max() <= ord("9")
        else:
            fits = place.min() == place.max()
        if not fits:
            raise _IrregularError


def _days(year: Ints, month: Ints, day: Ints) -> Ints:
    """Since 1970."""
    if year.min() < _YEARS[0] or year.max() > _YEARS[1] or not month.min() or not day.min():
        raise _IrregularError
    months = (year - 1970) * 12 + month - 1
    first = months.min()
    begins = np.arange(first, months.max() + 2).astype("M8[M]").astype("M8[D]").astype(np.int64)
    months = (months - first).astype(np.intp)
    if (day > np.diff(begins).take(months)).any():
        raise _IrregularError
    return np.asarray(begins.take(months) + (day - 1))
