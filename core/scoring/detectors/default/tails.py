"""How far out a number lies among others of its group, also beyond the farthest ever seen."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints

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
        groups, sizes = np.unique(np.round(keys / _SPAN), return_counts=True)
        first, end = self._bounds(groups)
        start, total = self.below[first], self.below[end] - self.below[first]
        outer = np.clip(3 / np.maximum(total, 1), _OUTER, 0.2)
        inner = np.minimum(10 * outer, 0.5)

        def each(values: Floats) -> Floats:
            return np.repeat(values, sizes)

        def quantile(share: Floats | float) -> Floats:
            at = np.searchsorted(self.below, start + share * total) - 1
            return self.keys.take(np.clip(at, first, end - 1), mode="clip")

        found = []
        for sign in (1, -1):
            edge, near = (quantile(0.5 + sign * (0.5 - share)) for share in (outer, inner))
            passed = self.below[np.searchsorted(self.keys, keys, "left" if sign > 0 else "right")]
            beyond = each(start + total) - passed if sign > 0 else passed - each(start)
            seen = (np.maximum(beyond - own, 0) + 1) / (np.maximum(each(total) - own, 0) + 1)
            # Past the outer edge, the tail is taken to thin out as it did up to there.
            spread = np.maximum(sign * (edge - near) / np.log(inner / outer), self.least_spread)
            gap = sign * (keys - each(edge)) / each(spread)
            thinned = np.where(gap > 0, each(outer) * np.exp(-np.clip(gap, 0, _FARTHEST)), 1)
            tail = np.sqrt(seen * np.minimum(seen, thinned))
            matters = np.clip(sign * (keys - each(quantile(0.5))) / (2 * self.least_spread), 0, 1)
            # Over a uniform tail share, the two sides together have a mean of 1.
            found.append(0.05 * tail**-0.9 * matters * (each(total) > 1))
        return found[0], found[1]

    def _bounds(self, group: Ints | Floats) -> tuple[Ints, Ints]:
        first, end = (np.searchsorted(self.keys, (group + side) * _SPAN) for side in (-0.5, 0.5))
        return first, end


def on_axis(group: Ints, values: Floats) -> Floats:
    return np.asarray(group * _SPAN + np.clip(values, -_SPAN / 2 + 1, _SPAN / 2 - 1))
