"""Sums over what came strictly before each row, and where they stand after the last one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask, run_starts, stable_order
from ...case_hashes import Hashes

# Multiples of this add up exactly, so the order of tied rows cannot even change a rounding.
_GRAIN = 2.0**-20
_EVERYONE = pl.DataFrame({"all": [""]})


@dataclass(frozen=True, eq=False)
class Timeline:
    """Rows by group. A group's rows with one time form a moment, and never see each other."""

    keys: pl.DataFrame  # one row a group, as text
    moment: Ints  # of each row; numbered by group, then time
    group: Ints  # of each moment
    time: Floats  # of each moment

    @classmethod
    def of(cls, rows: pl.DataFrame, *keys: str) -> "Timeline":
        """`rows` are in the order of their `time`, and the key columns are categorical."""
        code = np.zeros(rows.height, dtype=np.int64)
        for key in keys:
            part = rows[key].to_physical().to_numpy().astype(np.int64)
            code = code * (part.max(initial=0) + 1) + part
            if code.max(initial=0) >= 2**31:
                code = np.unique(code, return_inverse=True)[1]
        order = stable_order(code)
        time, opens = rows["time"].to_numpy()[order], run_starts(code[order])
        is_new = opens | run_starts(time)
        moment = np.empty(rows.height, dtype=np.int64)
        moment[order] = np.cumsum(is_new) - 1
        firsts = pl.Series(order[opens], dtype=pl.UInt32)
        spelled = [rows[key].gather(firsts).cast(pl.String) for key in keys]
        names = pl.DataFrame(spelled) if keys else _EVERYONE.head(len(firsts))
        return cls(names, moment, np.cumsum(opens[is_new]) - 1, time[is_new])

    @cached_property
    def hashes(self) -> Hashes:
        return self.keys.hash_rows().to_numpy()

    @cached_property
    def firsts(self) -> Ints:
        return np.flatnonzero(run_starts(self.group))

    @cached_property
    def lasts(self) -> Ints:
        return np.asarray(np.append(self.firsts, len(self.group))[1:] - 1)

    @cached_property
    def place(self) -> Ints:
        """How many moments of its group precede each moment."""
        return np.arange(len(self.group)) - self.firsts[self.group]


class Past:
    """The `Memory.tables` of an earlier log, indexed so that one case finds its rows quickly."""

    def __init__(self, tables: dict[str, pl.DataFrame]) -> None:
        self._sorted: dict[str, tuple[Hashes, Floats]] = {}
        for name, table in tables.items():
            if table.height:
                hashes = table.drop("state").hash_rows().to_numpy()
                order = np.argsort(hashes)
                self._sorted[name] = hashes[order], table["state"].to_numpy()[order]

    def recall(self, name: str, line: Timeline, otherwise: float) -> Floats:
        if name not in self._sorted:
            return np.full(line.keys.height, otherwise)
        hashes, states = self._sorted[name]
        at = np.minimum(np.searchsorted(hashes, line.hashes), len(hashes) - 1)
        return np.where(hashes[at] == line.hashes, states[at], otherwise)


class Memory:
    """Continues from the past, if there is one. Each name is used once a log."""

    def __init__(self, past: Past | None = None) -> None:
        self._recall = (past or Past({})).recall
        self._states: dict[str, tuple[pl.DataFrame, Floats]] = {}

    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        """Where the groups of this log stand after it."""
        return {name: keys.with_columns(state=last) for name, (keys, last) in self._states.items()}

    def earlier(
        self, name: str, line: Timeline, values: Floats | Mask, *, half_life: float = np.inf
    ) -> Floats:
        """For each row, the sum of its group's earlier values. `half_life` counts moments."""
        grains = values if values.dtype == bool else np.rint(values / _GRAIN) * _GRAIN
        added = np.bincount(line.moment, grains, minlength=len(line.group)).astype(np.float64)
        kept = 0.5 ** (1 / half_life)
        # One running sum passes through all groups. What it brings into each is swapped for
        # the group's own past.
        running = _running_sum(added, kept)
        swap = (self._recall(name, line, 0.0) - running[line.firsts])[line.group]
        if kept < 1:
            swap *= (kept ** np.arange(line.place.max(initial=0) + 1))[line.place]
        before = running[:-1] + swap
        self._states[name] = line.keys, before[line.lasts] * kept + added[line.lasts]
        return np.asarray(before[line.moment])

    def previous_time(self, name: str, line: Timeline) -> Floats:
        """For each row, its group's latest earlier time, or NaN."""
        previous = np.roll(line.time, 1)
        previous[line.firsts] = self._recall(name, line, np.nan)
        self._states[name] = line.keys, line.time[line.lasts]
        return previous[line.moment]


def _running_sum(values: Floats, kept: float) -> Floats:
    """0, and then each sum is `kept` times the last one plus the next value."""
    padded = np.append(0.0, values)
    if kept == 1:
        return np.cumsum(padded)
    return (pl.Series(padded).ewm_mean(alpha=1 - kept, adjust=False) / (1 - kept)).to_numpy()
