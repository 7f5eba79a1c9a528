"""The cases that a model was fitted on, kept as the yardstick for its reasons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..features.encoding import Encoding
from ..features.feature import Feature
from ..features.measures import Column


@dataclass(frozen=True, eq=False)
class Spread:
    """How one feature's known values are spread over the cases."""

    values: Floats  # distinct and sorted
    below: Ints  # the number of cases below each value, then the number of all

    @classmethod
    def of(cls, column: Column) -> "Spread":
        if column.dtype.kind == "f":
            values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        else:
            counts = np.bincount(column)
            values = np.flatnonzero(counts)
            counts = counts[values]
        return cls(values.astype(np.float64), np.append(0, np.cumsum(counts)))

    @property
    def n_cases(self) -> int:
        return int(self.below[-1])

    @cached_property
    def median(self) -> float:
        """The lower of two middle values, so that it is one that a case really has."""
        return float(self.values[np.searchsorted(self.below, self.n_cases / 2) - 1])

    def at_least(self, values: Floats) -> Ints:
        return self.n_cases - self.below[np.searchsorted(self.values, values)]

    def at_most(self, values: Floats) -> Ints:
        return self.below[np.searchsorted(self.values, values, side="right")]


@dataclass(frozen=True, eq=False)
class Population:
    features: tuple[Feature, ...]
    spreads: tuple[Spread, ...]

    @classmethod
    def of(cls, encoding: Encoding) -> "Population":
        return cls(encoding.features, tuple(map(Spread.of, encoding.columns)))

    @cached_property
    def medians(self) -> Floats:
        """What a model reads in place of a blank. Being blank is a feature of its own."""
        return np.array([spread.median for spread in self.spreads])
