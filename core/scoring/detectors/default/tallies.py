"""Counts of integer keys, from which a case's own part can be taken out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Floats, Ints

_MOST_DENSE_KEYS = 1 << 22
_DWARFED = 20  # a count this many times a case's length owes at most a twentieth to that case

Keyed = Iterable[
    tuple[str, Ints, int]
]  # a tally's name, one key a row, and how many keys there are


@dataclass(frozen=True, eq=False)
class Tally:
    """The last slot is for keys that were never seen."""

    keys: Ints | None  # sorted; None where a key is its own slot
    counts: Floats
    trusted: Floats  # with suspect cases weighted down

    @classmethod
    def of(cls, keys: Ints, size: int) -> "Tally":
        if size <= min(_MOST_DENSE_KEYS, max(64 * len(keys), 4096)):
            known, counts = None, np.bincount(keys, minlength=size + 1).astype(float)
        else:
            known, times = np.unique(keys, return_counts=True)
            counts = np.append(times, 0.0)
        return cls(known, counts, counts.astype(np.float32))

    def slots(self, keys: Ints) -> Ints:
        if self.keys is None:
            return keys
        slots = np.searchsorted(self.keys, keys)
        return np.where(np.append(self.keys, -1)[slots] == keys, slots, len(self.keys))

    def count(self, keys: Ints) -> Floats:
        return self.counts[self.slots(keys)]


@dataclass(frozen=True, eq=False)
class _Own:
    """Each case's own part in the tallies of the log that it is in."""

    lengths: Ints  # rows of each case
    trust: Floats
    times: dict[str, Tally]  # by case and slot, where that is not dwarfed


@dataclass(frozen=True, eq=False)
class Tallies:
    tallies: dict[str, Tally]
    own: _Own | None = None

    @classmethod
    def of(cls, keyed: Keyed, case: Ints, n_cases: int) -> "Tallies":
        """`case` has the case of each row."""
        lengths = np.bincount(case, minlength=n_cases)
        enough = (_DWARFED * lengths).astype(np.float32)[case]
        tallies, times = {}, {}
        for name, keys, size in keyed:
            tally = tallies[name] = Tally.of(keys, size)
            slots = tally.slots(keys)
            few = np.flatnonzero(tally.trusted[slots] < enough)
            times[name] = Tally.of(_pairs(case[few], slots[few], tally), _MOST_DENSE_KEYS + 1)
        return cls(tallies, _Own(lengths, np.ones(n_cases, dtype=np.float32), times))

    def __getitem__(self, name: str) -> Tally:
        return self.tallies[name]

    def trusting(self, keyed: Keyed, case: Ints, trust: Floats) -> "Tallies":
        """The same tallies, with each case weighted."""
        weights, tallies = trust.astype(float)[case], {}
        for name, keys, _ in keyed:
            tally = self[name]
            trusted = np.bincount(tally.slots(keys), weights, len(tally.counts))
            tallies[name] = replace(tally, trusted=trusted.astype(np.float32))
        return Tallies(tallies, self.own and replace(self.own, trust=trust))

    def for_other_logs(self) -> "Tallies":
        return Tallies(self.tallies)

    def others(self, name: str, keys: Ints, case: Ints) -> Floats:
        """The weight of each key in all cases but the one beside it."""
        tally = self[name]
        slots = tally.slots(keys)
        weight = tally.trusted[slots]
        if self.own is None or not len(self.own.times[name].counts) > 1:
            return weight
        few = np.flatnonzero(weight < _DWARFED * self.own.lengths.max())
        own = self.own.times[name].count(_pairs(case[few], slots[few], tally))
        weight[few] = np.maximum(weight[few] - own * self.own.trust[case[few]], 0)
        return weight

    def chance(
        self,
        name: str,
        context: Ints,
        key: Ints,
        case: Ints,
        start: Floats | float,
        borrowed: float,
    ) -> Floats:
        """A key's share of its context among other cases, after `borrowed` rows at `start`."""
        found = self.others(f"{name} with", key, case) + np.float32(borrowed) * start
        return np.asarray(found / (self.others(name, context, case) + np.float32(borrowed)))

    def counts(self, name: str, context: Ints, key: Ints) -> tuple[Floats, Floats]:
        """The plain counts behind `chance`, with every case in them."""
        return self[f"{name} with"].count(key), self[name].count(context)


def given(name: str, context: Ints, size: int, value: Ints, n_values: int) -> Keyed:
    """The two tallies that `Tallies.chance` reads."""
    yield name, context, size
    yield f"{name} with", joined(context, value, n_values), size * n_values


def joined(context: Ints, value: Ints, n_values: int) -> Ints:
    return np.asarray(context.astype(np.int64) * n_values + value)


def _pairs(case: Ints, slots: Ints, tally: Tally) -> Ints:
    return joined(case, slots, len(tally.counts))
