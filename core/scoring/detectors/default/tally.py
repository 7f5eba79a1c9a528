"""Counts of integer keys, from which a case's own part can be taken out."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints

_MOST_DENSE_KEYS = 1 << 22
_DWARFED = 20  # times a case's length: past that count, its own part is taken as one


@dataclass(frozen=True, eq=False)
class Tally:
    """The last slot is for keys that were never seen."""

    keys: Ints | None  # sorted; None where a key is its own slot
    counts: Floats
    trusted: Floats  # with suspect cases weighted down

    def slots(self, keys: Ints) -> Ints:
        if self.keys is None:
            return keys
        slots = np.searchsorted(self.keys, keys)
        return np.where(np.append(self.keys, -1)[slots] == keys, slots, len(self.keys))

    def count(self, keys: Ints) -> Floats:
        return self.counts[self.slots(keys)]

    def weight(self, keys: Ints) -> Floats:
        return self.trusted[self.slots(keys)]


class Counter:
    """Tallies one key a row again and again, as the trust in each row's case changes."""

    def __init__(
        self, keys: Ints, size: int, case: Ints, lengths: Ints, copies: Floats | None = None
    ) -> None:
        """`lengths` has the length of each row's case; `copies` how many cases it stands for."""
        self.case, self.keys, self.known = case, keys, None
        self.slots = keys
        if size > min(_MOST_DENSE_KEYS, 64 * len(keys)):
            self.known, self.slots = np.unique(keys, return_inverse=True)
            size = len(self.known)
        self.counts = np.bincount(self.slots, copies, size + 1).astype(np.float32)
        self.own = np.ones(len(keys), dtype=np.float32)
        exact = np.flatnonzero(self.counts[self.slots] < _DWARFED * lengths)
        pairs = case[exact].astype(np.int64) * (size + 1) + self.slots[exact]
        self._pairs, which, self._times = np.unique(pairs, return_inverse=True, return_counts=True)
        self.own[exact] = self._times[which]

    def tally(self, weights: Floats) -> Tally:
        trusted = np.bincount(self.slots, weights, len(self.counts)).astype(np.float32)
        return Tally(self.known, self.counts, trusted)

    def others(self, tally: Tally, trust: Floats) -> Floats:
        """For each row, the weight of its key in all cases but its own."""
        return np.asarray(np.maximum(tally.trusted[self.slots] - self.own * trust, 0))

    def others_of(self, tally: Tally, keys: Ints, case: Ints, trust: Floats) -> Floats:
        """The same for keys that the rows do not have."""
        slots = tally.slots(keys)
        own = Tally(self._pairs, *[np.append(self._times, 0).astype(np.float32)] * 2)
        times = own.count(case.astype(np.int64) * len(self.counts) + slots)
        return np.asarray(np.maximum(tally.trusted[slots] - times * trust, 0))
