"""What every learner reads and what it answers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from ...arrays import Floats, Mask

_FURTHEST = 5  # standard deviations
_USUAL_TIMES = (0.05, 0.9)  # a pause for the night would drown out the pace of the work


@dataclass(frozen=True, eq=False)
class Scaler:
    """Logarithms tame waits and amounts; a blank is read as the median."""

    medians: Floats
    means: Floats
    deviations: Floats
    bounds: Floats  # the lowest and highest scaled value that a weighted sum reads

    @classmethod
    def learn(cls, matrix: Floats, is_time: Mask) -> "Scaler":
        logs = _signed_log(matrix)
        medians = np.nanmedian(logs, axis=0)
        bounds = np.repeat([[-np.inf], [np.inf]], len(medians), axis=1)
        if is_time.any():
            bounds[:, is_time] = np.nanquantile(logs[:, is_time], _USUAL_TIMES, axis=0)
        filled = np.where(np.isnan(logs), medians, logs).clip(*bounds)
        means, deviations = filled.mean(axis=0), filled.std(axis=0)
        deviations[deviations < 1e-9] = 1
        bounds = ((bounds - means) / deviations).clip(-_FURTHEST, _FURTHEST)
        return cls(medians, means, deviations, bounds)

    def scale(self, matrix: Floats) -> Floats:
        logs = _signed_log(matrix)
        scaled = (np.where(np.isnan(logs), self.medians, logs) - self.means) / self.deviations
        return scaled.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Inputs:
    """Cases by features, in the forms that the learners need."""

    raw: Floats
    scaler: Scaler

    @cached_property
    def scaled(self) -> Floats:
        return self.scaler.scale(self.raw)

    @cached_property
    def bounded(self) -> Floats:
        """For weighted sums, which one wild value would otherwise decide."""
        return np.asarray(self.scaled.clip(*self.scaler.bounds))


class Learner(Protocol):
    def margins(self, inputs: Inputs) -> Floats:
        """One number a case, on a scale like log-odds."""

    def contributions(self, inputs: Inputs) -> Floats:
        """Cases by features. A row adds up to the margin, less a constant."""


def _signed_log(matrix: Floats) -> Floats:
    return np.asarray(np.copysign(np.log1p(np.abs(matrix), dtype=np.float64), matrix))
