"""Four bytes for each step of a log, so that a changed source row can be named and not only felt.

They point to a change; the file's SHA-256 is what proves that there is none.
"""

from zlib import crc32

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..arrays import run_starts
from ..formatting import counted, quoted
from ..log import EventLog

_Words = NDArray[np.uint64]
_VALUES = ("time", "time_offset", "start", "start_offset", "amount", "unfinished")
_STORED = np.dtype("<u4")
_MOST_NAMED = 10


def row_fingerprints(log: EventLog) -> bytes:
    """Three arrays in the order of the source: fingerprints, files, and gaps between rows."""
    order, prints = _fingerprints(log)
    files, rows = (log.events[name].to_numpy()[order] for name in ("source_file", "source_row"))
    gaps = np.diff(rows.astype(np.int64), prepend=0)  # mostly 1, which packs to nothing
    return b"".join(part.astype(_STORED).tobytes() for part in (prints, files, gaps))


def changed_rows(log: EventLog, recorded: bytes, file_names: tuple[str, ...]) -> list[str]:
    """A sentence for each of the first rows that are new, changed or gone."""
    (now, now_places), (then, then_places) = _unpacked(row_fingerprints(log)), _unpacked(recorded)
    new, gone = np.flatnonzero(~np.isin(now, then)), then_places[~np.isin(then, now)]
    order, was_changed = _source_order(log), np.isin(now_places[new], gone)

    def row(place: int) -> str:
        file, number = divmod(int(place), 1 << 32)
        named = 1 < len(file_names) > file
        return f"Row {number} of {quoted(file_names[file])}" if named else f"Row {number}"

    found = []
    for index, changed in zip(new[:_MOST_NAMED], was_changed, strict=False):
        event = int(order[index])
        case, step = log.case_ids[int(log.case[event])], log.activities[log.activity[event]]
        start = log.events["start_row"][event]
        found.append(
            f"{row(now_places[index])}{f', or its start in row {start},' if start else ''} "
            f"{'was changed' if changed else 'is new or changed'}: "
            f"case {quoted(case)}, step {quoted(step)}."
        )
    gone = gone[~np.isin(gone, now_places[new])]
    found += [f"{row(place)} of the original is gone or changed." for place in gone[:_MOST_NAMED]]
    if more := len(new) + len(gone) - len(found):
        found.append(f"The same goes for {counted(more, 'more row')}.")
    return found


def _unpacked(content: bytes) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """The fingerprints, and each one's file and row as one number."""
    count = len(content) // (3 * _STORED.itemsize)
    prints, files, gaps = np.frombuffer(content, _STORED, 3 * count).reshape(3, count)
    return prints, (files.astype(np.int64) << 32) + np.cumsum(gaps, dtype=np.uint32)


def _source_order(log: EventLog) -> NDArray[np.uint32]:
    order = pl.arg_sort_by("source_file", "source_row", maintain_order=True)
    return log.events.select(order).to_series().to_numpy()


def _fingerprints(log: EventLog) -> tuple[NDArray[np.uint32], _Words]:
    state = _words(log.case_ids)[log.case]
    for names, codes in ((log.activities, log.activity), (log.resources, log.resource)):
        state = _mixed(state, _words(pl.Series([*names, None], dtype=pl.String))[codes])
    for column in (*log.events.select(_VALUES), *log.attributes):
        state = _mixed(state, _words(column))
    order = _source_order(log)
    state = state[order]
    # Copies of a row are numbered, so that one more or fewer of them shows.
    alike, places = np.argsort(state, kind="stable"), np.arange(len(state), dtype=np.uint64)
    copies = np.empty_like(places)
    copies[alike] = places - np.maximum.accumulate(places * run_starts(state[alike]))
    return order, _mixed(state, copies) >> np.uint64(32)


def _words(column: pl.Series) -> _Words:
    """A number for each value. Polars' own hashes change between its releases."""
    if column.dtype.is_float():
        return column.cast(pl.Float64).fill_null(np.inf).to_numpy().view(np.uint64)
    if column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Datetime):
        return column.cast(pl.Int64).fill_null(-(2**63)).to_numpy().view(np.uint64)
    texts = column.cast(pl.String).fill_null("")
    names = texts.unique()
    sums = np.fromiter((crc32(name.encode()) for name in names), np.uint64, len(names))
    return np.asarray(sums[texts.cast(pl.Enum(names)).to_physical().to_numpy()])


def _mixed(state: _Words, words: _Words) -> _Words:
    mixed = state * np.uint64(0x9E3779B97F4A7C15) + words
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return np.asarray(mixed ^ (mixed >> np.uint64(32)), dtype=np.uint64)
