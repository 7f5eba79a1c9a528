"""Counts of integer keys, from which a case's own part can be taken out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import (
    Floats,
    Ints,
    Mask,
    blocks,
    marked,
    run_starts,
    sorted_with_order,
    whole_cases,
)

_MOST_DENSE_KEYS = 1 << 22
_DWARFED = 20  # a count this many times a case's length owes at most a twentieth to that case

# A tally's name, one key a row, and how many keys there are.
Keyed = Iterable[tuple[str, Ints, int]]
Rows = Ints | slice


@dataclass(frozen=True, eq=False)
class Tally:
    """The last slot is for keys that were never seen."""

    keys: Ints | None  # sorted; None where a key is its own slot
    counts: Floats
    trusted: Floats  # with suspect cases weighted down

    @classmethod
    def of(cls, keys: Ints, size: int) -> "Tally":
        if _is_dense(keys, size):
            known, counts = None, np.zeros(size + 1)
            np.add.at(counts, keys, 1.0)
        else:
            known, times = np.unique(keys, return_counts=True)
            counts = np.append(times, 0.0)
        return cls(known, counts, counts.astype(np.float32))

    def slots(self, keys: Ints) -> Ints:
        if self.keys is None:
            return keys
        if not len(self.keys):
            return np.zeros_like(keys)
        # In order, each search finds most of its way still in the processor's cache.
        wanted, order = sorted_with_order(keys.ravel())
        found, slots = np.searchsorted(self.keys, wanted), np.empty(keys.size, dtype=np.intp)
        slots[order] = np.where(self.keys.take(found, mode="clip") == wanted, found, len(self.keys))
        return slots.reshape(keys.shape)

    def count(self, keys: Ints) -> Floats:
        return self.counts[self.slots(keys)]


@dataclass(frozen=True, eq=False)
class _OwnPart:
    """What each case put into one tally, where that is not dwarfed."""

    slots: Ints | None  # of each row; None where a key is its own slot
    of_rows: Ints | None  # how often each row's case has its key; None where all are dwarfed
    of_probed: Tally  # the same by case and slot, for the probed cases


@dataclass(frozen=True, eq=False)
class _Own:
    """Each case's own part in the tallies of the log that it is in."""

    trust: Floats
    parts: dict[str, _OwnPart]


@dataclass(frozen=True, eq=False)
class Tallies:
    tallies: dict[str, Tally]
    own: _Own | None = None

    @classmethod
    def of(cls, keyed: Keyed, case: Ints, n_cases: int, probed: Ints | None = None) -> "Tallies":
        """`case` has the case of each row, and ascends.

        Only the `probed` cases may be asked about other keys than their rows have.
        """
        enough = (_DWARFED * np.bincount(case, minlength=n_cases)).astype(np.float32)
        is_probed = marked(case[:0] if probed is None else probed, n_cases)
        tallies, parts = {}, {}
        for name, keys, size in keyed:
            tallies[name], parts[name] = _counted(keys, size, case, enough, is_probed)
        return cls(tallies, _Own(np.ones(n_cases, dtype=np.float32), parts))

    def __getitem__(self, name: str) -> Tally:
        return self.tallies[name]

    def trusting(self, keyed: Keyed, case: Ints, trust: Floats) -> "Tallies":
        """The same tallies, with each case weighted."""
        weights, tallies = trust.astype(float)[case], {}
        for name, keys, _ in keyed:
            tally = self[name]
            trusted = np.zeros(len(tally.counts))
            np.add.at(trusted, self._slots(name, keys, slice(None)), weights)
            tallies[name] = replace(tally, trusted=trusted.astype(np.float32))
        return Tallies(tallies, self.own and replace(self.own, trust=trust))

    def for_other_logs(self) -> "Tallies":
        return Tallies(self.tallies)

    def others(self, name: str, keys: Ints, case: Ints, rows: Rows | None = None) -> Floats:
        """The weight of each key in all cases but the one beside it.

        If the keys are those of the log's own `rows`, nothing needs to be searched for.
        """
        tally, slots = self[name], self._slots(name, keys, rows)
        weight = tally.trusted.take(slots)
        if self.own is None or (part := self.own.parts[name]).of_rows is None:
            return weight
        times = (
            part.of_probed.count(_pairs(case, slots, tally)) if rows is None else part.of_rows[rows]
        )
        few = np.flatnonzero(times)
        own = times.take(few).astype(float) * self.own.trust.take(case.take(few))
        weight[few] = np.maximum(weight.take(few) - own, 0)
        return weight

    def chance(
        self,
        name: str,
        context: Ints,
        key: Ints,
        case: Ints,
        start: Floats | float,
        borrowed: float,
        rows: Rows | None = None,
    ) -> Floats:
        """A key's share of its context among other cases, after `borrowed` rows at `start`."""
        found = self.others(f"{name} with", key, case, rows) + np.float32(borrowed) * start
        return np.asarray(found / (self.others(name, context, case, rows) + np.float32(borrowed)))

    def counts(self, name: str, context: Ints, key: Ints) -> tuple[Floats, Floats]:
        """The plain counts behind `chance`, with every case in them."""
        return self[f"{name} with"].count(key), self[name].count(context)

    def _slots(self, name: str, keys: Ints, rows: Rows | None) -> Ints:
        if self.own and rows is not None and (slots := self.own.parts[name].slots) is not None:
            return slots[rows]
        return self[name].slots(keys)


def given(name: str, context: Ints, size: int, value: Ints, n_values: int) -> Keyed:
    """The two tallies that `Tallies.chance` reads."""
    yield name, context, size
    if size * n_values > _MOST_DENSE_KEYS:
        yield f"{name} with", joined(context, value, n_values), size * n_values
    else:  # half the memory
        keys = np.multiply(context, n_values, dtype=np.int32, casting="unsafe")
        yield f"{name} with", np.add(keys, value, out=keys, casting="unsafe"), size * n_values


def joined(context: Ints, value: Ints, n_values: int) -> Ints:
    keys = np.multiply(context, n_values, dtype=np.int64)
    return np.asarray(np.add(keys, value, out=keys if keys.shape == value.shape else None))


def times_in_case(keys: Ints, case: Ints) -> Ints:
    """For each row, how many rows of its case have its key. `case` ascends.

    >>> times_in_case(np.array([7, 3, 7, 7]), np.array([0, 0, 0, 1])).tolist()
    [2, 1, 2, 1]
    """
    times = np.zeros(len(keys), dtype=np.min_scalar_type(-np.bincount(case).max(initial=0) - 1))
    for rows in whole_cases(case):
        in_order, order = sorted_with_order(keys[rows])
        opens = run_starts(in_order) | run_starts(case[rows].take(order))
        runs = np.diff(np.flatnonzero(opens), append=len(opens))
        times[rows][order] = np.repeat(runs, runs)
    return times


def _is_dense(keys: Ints, size: int) -> bool:
    return size <= min(_MOST_DENSE_KEYS, max(64 * len(keys), 4096))


def _counted(
    keys: Ints, size: int, case: Ints, enough: Floats, is_probed: Mask
) -> tuple[Tally, _OwnPart]:
    """`enough` has for each case the count that dwarfs it."""
    tally, slots = (Tally.of(keys, size), keys) if _is_dense(keys, size) else _sparse(keys)
    of_rows, pairs = None, slots[:0]
    if ((tally.trusted > 0) & (tally.trusted < enough.max(initial=0))).any():
        is_few = np.empty(len(keys), dtype=bool)
        for rows in blocks(len(keys)):
            is_few[rows] = tally.trusted.take(slots[rows]) < enough.take(case[rows])
        few_slots, few_cases = slots[is_few], case[is_few]
        times = times_in_case(few_slots, few_cases)
        of_rows = np.zeros(len(keys), dtype=times.dtype)
        of_rows[is_few] = times
        probed = is_probed[few_cases]
        pairs = _pairs(few_cases[probed], few_slots[probed], tally)
    of_probed = Tally.of(pairs, _MOST_DENSE_KEYS + 1)
    return tally, _OwnPart(None if tally.keys is None else slots, of_rows, of_probed)


def _sparse(keys: Ints) -> tuple[Tally, Ints]:
    """The tally, and each row's slot."""
    in_order, order = sorted_with_order(keys)
    opens = run_starts(in_order)
    slots = np.empty(len(keys), dtype=np.int32)
    slots[order] = np.cumsum(opens, dtype=np.int32) - 1
    counts = np.append(np.diff(np.flatnonzero(opens), append=len(keys)), 0.0)
    return Tally(in_order[opens], counts, counts.astype(np.float32)), slots


def _pairs(case: Ints, slots: Ints, tally: Tally) -> Ints:
    return joined(case, slots, len(tally.counts))
