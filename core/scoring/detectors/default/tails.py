"""How far out a number lies among others of its group, also beyond the farthest ever seen."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from ....arrays import Floats, Ints, blocks, run_starts

_SPAN = 128.0  # groups lie this far apart on one axis; values are logarithms, so they fit
_FARTHEST = 12.0
_OUTER = 0.01  # a cluster larger than this is a habit, not a tail


@dataclass(frozen=True, eq=False)
class Tails:
    """`values` are on a scale where `least_spread` is the smallest difference that matters."""

    keys: Floats  # group and value on one axis, sorted
    below: Floats  # the trusted weight before each key, and after the last
    least_spread: float

    def counts(self, group: Ints, values: Floats) -> tuple[Ints, Ints, Ints]:
        """How many of the group are at least as high, at least as low, and in it at all."""
        first, end = self._bounds(group)
        keys = on_axis(group, values)
        at, past = (np.searchsorted(self.keys, keys, side) for side in ("left", "right"))
        return end - at, past - first, end - first

    def median(self, group: Ints) -> Floats:
        first, end = self._bounds(group)
        middle = self.keys.take((first + end - 1) // 2, mode="clip")
        return np.where(end > first, middle - group * _SPAN, np.nan)

    def ratios(self, keys: Floats, own: Floats | float) -> tuple[Floats, Floats]:
        """For lying too high and too low. `keys` are sorted, and weigh `own` in these tails."""
        if not len(self.keys):
            return np.zeros(len(keys)), np.zeros(len(keys))
        high, low = np.zeros(len(keys)), np.zeros(len(keys))
        for rows in blocks(len(keys)):
            weight = own if isinstance(own, float) else own[rows]
            self._fill(high[rows], low[rows], keys[rows], np.broadcast_to(weight, len(keys[rows])))
        return high, low

    def _fill(self, high: Floats, low: Floats, keys: Floats, own: Floats) -> None:
        of_rows = np.round(keys / _SPAN)
        opens = np.flatnonzero(run_starts(of_rows))
        sizes = np.diff(opens, append=len(keys))
        first, end = self._bounds(of_rows[opens])
        start, total = self.below[first], self.below[end] - self.below[first]
        outer = np.clip(3 / np.maximum(total, 1), _OUTER, 0.2)
        inner = np.minimum(10 * outer, 0.5)

        def quantile(share: Floats | float) -> Floats:
            at = np.searchsorted(self.below, start + share * total) - 1
            return self.keys.take(np.clip(at, first, end - 1), mode="clip")

        off_middle = (keys - np.repeat(quantile(0.5), sizes)) * np.repeat(total > 1, sizes)
        for sign, found in ((1, high), (-1, low)):
            rows = np.flatnonzero(sign * off_middle > 0)
            each = partial(
                np.repeat, repeats=np.diff(np.searchsorted(rows, opens), append=len(rows))
            )
            values, mine = keys.take(rows), own.take(rows)
            edge, near = (quantile(0.5 + sign * (0.5 - share)) for share in (outer, inner))
            passed = self.below.take(self._places(values, "left" if sign > 0 else "right"))
            beyond = each(start + total) - passed if sign > 0 else passed - each(start)
            seen = (np.maximum(beyond - mine, 0) + 1) / (np.maximum(each(total) - mine, 0) + 1)
            # Past the outer edge, the tail is taken to thin out as it did up to there.
            spread = np.maximum(sign * (edge - near) / np.log(inner / outer), self.least_spread)
            gap = sign * (values - each(edge)) / each(spread)
            thinned = np.where(gap > 0, each(outer) * np.exp(-np.clip(gap, 0, _FARTHEST)), 1)
            tail = np.sqrt(seen * np.minimum(seen, thinned))
            matters = np.minimum(sign * off_middle.take(rows) / (2 * self.least_spread), 1)
            # Over a uniform tail share, the two sides together have a mean of 1.
            found[rows] = 0.05 * tail**-0.9 * matters

    def _places(self, values: Floats, side: Literal["left", "right"]) -> Ints:
        """Of sorted values among the keys, searching only the stretch that they span."""
        if not len(values):
            return np.zeros(0, dtype=np.intp)
        low, high = np.searchsorted(self.keys, values[[0, -1]], side)
        return np.asarray(low + np.searchsorted(self.keys[low:high], values, side))

    def _bounds(self, group: Ints | Floats) -> tuple[Ints, Ints]:
        first, end = (np.searchsorted(self.keys, (group + side) * _SPAN) for side in (-0.5, 0.5))
        return first, end


def on_axis(group: Ints, values: Floats) -> Floats:
    return np.asarray(group * _SPAN + np.clip(values, -_SPAN / 2 + 1, _SPAN / 2 - 1))
