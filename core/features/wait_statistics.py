"""The 19 statistics of Silva et al. (2023), for a series of seconds in each case."""

import numpy as np

from ..arrays import Floats, Ints, run_starts
from .derived import STATISTICS

_BINS = 10


def case_statistics(case: Ints, seconds: Floats, n_cases: int) -> dict[str, Floats]:
    """Each of `STATISTICS` by case, NaN where a case has no values. `case` must be sorted."""
    known = ~np.isnan(seconds)
    case, seconds = case[known], seconds[known]
    found = {name: np.full(n_cases, np.nan, dtype=np.float32) for name in STATISTICS}
    if len(case):
        firsts = np.flatnonzero(run_starts(case))
        in_order = seconds[np.lexsort((seconds, case))]
        with np.errstate(divide="ignore", invalid="ignore"):
            for name, values in _statistics(in_order, firsts).items():
                found[name][case[firsts]] = np.where(np.isfinite(values), values, np.nan)
    return found


def _statistics(values: Floats, firsts: Ints) -> dict[str, Floats]:
    size = np.diff(firsts, append=len(values))
    group = np.repeat(np.arange(len(firsts)), size)

    def total(of: Floats) -> Floats:
        return np.asarray(np.add.reduceat(of, firsts))

    def quantile(share: float) -> Floats:
        place = (size - 1) * share
        low, high = (values[firsts + end(place).astype(np.int64)] for end in (np.floor, np.ceil))
        return np.asarray(low + (high - low) * (place % 1))

    lowest, highest = values[firsts], values[firsts + size - 1]
    lower, upper = quantile(0.25), quantile(0.75)
    mean, variance, skewness, kurtosis = _moments(values, firsts, size)
    shares = values / (mean * size)[group]
    spans = np.where(highest > lowest, highest - lowest, 1)
    bins = np.minimum((values - lowest[group]) / spans[group] * _BINS, _BINS - 1).astype(np.int64)
    counts = np.bincount(group * _BINS + bins, minlength=len(size) * _BINS).astype(np.float64)
    histogram = _moments(counts, np.arange(len(size)) * _BINS, np.full(len(size), _BINS))
    return {
        "size": size.astype(np.float64),
        "minimum": lowest,
        "maximum": highest,
        "mean": mean,
        "median": quantile(0.5),
        "mode": _modes(values, group),
        "deviation": np.sqrt(variance),
        "variance": variance,
        "lower_quartile": lower,
        "upper_quartile": upper,
        "interquartile_range": upper - lower,
        # Of each value plus a second, or one tie between two steps would make both means zero.
        "geometric_mean": np.expm1(total(np.log1p(values)) / size),
        "harmonic_mean": size / total(1 / (values + 1)) - 1,
        "skewness": skewness,
        "kurtosis": kurtosis,
        "variation": np.sqrt(variance) / mean,
        "entropy": -total(np.where(shares > 0, shares * np.log(shares), 0)),
        "histogram_skewness": histogram[2],
        "histogram_kurtosis": histogram[3],
    }


def _moments(values: Floats, firsts: Ints, size: Ints) -> tuple[Floats, Floats, Floats, Floats]:
    """Mean, variance, skewness and excess kurtosis."""
    mean = np.add.reduceat(values, firsts) / size
    off = values - np.repeat(mean, size)
    square = off * off
    second, third, fourth = (
        np.add.reduceat(power, firsts) / size for power in (square, square * off, square * square)
    )
    return mean, second, third / second**1.5, fourth / second**2 - 3


def _modes(values: Floats, group: Ints) -> Floats:
    """The lowest of the commonest values in each group."""
    runs = np.flatnonzero(run_starts(values) | run_starts(group))
    lengths, owner = np.diff(runs, append=len(values)), group[runs]
    longest = np.maximum.reduceat(lengths, np.flatnonzero(run_starts(owner)))
    winners = runs[lengths == longest[owner]]
    return np.asarray(values[winners[run_starts(group[winners])]])
