"""How a feature is spread over the cases, in bars with round edges."""

import math
import sys
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .feature import Feature

_BARS = 24
_SKEWED = 20  # the top of the range is this many times the median
_ROUND_DURATIONS = np.array(
    [
        *(1, 2, 5, 10, 30),
        *(60 * minutes for minutes in (1, 2, 5, 10, 30)),
        *(3600 * hours for hours in (1, 2, 6, 12)),
        *(86400 * days * 10**power for power in range(7) for days in (1, 2, 5)),
    ],
    dtype=np.float64,
)


@dataclass(frozen=True, eq=False)
class Histogram:
    """Bar `i` counts the cases from `edges[i]` up to, but without, `edges[i + 1]`.

    The outer bars take in the extremes, so that one outlier cannot squeeze all other cases into
    one bar. Unless the values are `whole`, the last edge is the highest value, and is included.
    """

    feature: Feature
    edges: Floats
    counts: Ints
    whole: bool
    widening: bool  # each bar spans more than the one before it
    mean: float

    def bar_of(self, value: float) -> int:
        return int(np.searchsorted(self.edges[1:-1], value, side="right"))

    def is_one_value(self, bar: int) -> bool:
        return bool(self.edges[bar + 1] - self.edges[bar] == (1 if self.whole else 0))

    def label(self, bar: int) -> str:
        low, high = self.edges[bar : bar + 2].tolist()
        show = self.feature.show
        if self.is_one_value(bar):
            return show(low)
        if self.whole:
            return f"{show(low)} to {show(high - 1)}"
        return f"{show(low)} to {'under ' if bar < len(self.counts) - 1 else ''}{show(high)}"


def histogram_of(feature: Feature, values: Floats) -> Histogram:
    """`values` has one for each case, NaN where it is not known. At least one must be known."""
    known = np.sort(values[~np.isnan(values)])
    lowest, highest = float(known[0]), float(known[-1])
    measured = feature.unit in ("seconds", "amount")
    whole = not measured and bool((known == np.round(known)).all()) and highest < 2**52
    cuts, widening = _cuts(known, whole=whole, seconds=feature.unit == "seconds")
    cuts = cuts[(cuts > lowest) & (cuts <= highest)]
    return Histogram(
        feature=feature,
        edges=np.array([lowest, *cuts, highest + whole]),
        counts=np.diff(np.searchsorted(known, cuts), prepend=0, append=len(known)),
        whole=whole,
        widening=widening,
        mean=float(known.mean()),
    )


def _cuts(known: Floats, *, whole: bool, seconds: bool) -> tuple[Floats, bool]:
    """The edges between bars for these sorted values, and whether the bars widen."""
    if whole and known[-1] - known[0] <= _BARS:
        return np.arange(known[0], known[-1] + 1), False
    low, high = _bulk(known)
    if low == high:
        return known[:0], False
    positive = known[known > 0]
    if known[0] >= 0 and high > _SKEWED * np.median(positive):
        ladder = _round_values(_bulk(positive)[0], float(known[-1]), seconds=seconds)
        return np.unique(ladder[:: len(ladder) // _BARS + 1]), True
    least = max((high - low) / _BARS, 1 if whole else sys.float_info.min)
    steps = _round_values(least, least * 10, seconds=seconds)
    step = float(steps[steps >= least][0])
    multiples = range(math.floor(low / step), math.floor(high / step) + 2)
    return np.unique([float(f"{multiple * step:.15g}") for multiple in multiples]), False


def _bulk(known: Floats) -> tuple[float, float]:
    """The range without the outer 1% at each end, unless that leaves a single value."""
    outer = len(known) // 100
    low, high = float(known[outer]), float(known[-1 - outer])
    return (low, high) if low < high else (float(known[0]), float(known[-1]))


def _round_values(low: float, high: float, *, seconds: bool) -> Floats:
    """1, 2, 5, 10, 20 and so on, or round durations, from near `low` to near `high`."""
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    values = np.array([float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)])
    if seconds:
        values = np.union1d(
            _ROUND_DURATIONS, values[(values < 1) | (values > _ROUND_DURATIONS[-1])]
        )
    return values[(values > low / 2) & (values <= high)]
