"""Numbers that can be too high or too low: the shape that waits, amounts and the rest share."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ....arrays import Floats, Ints
from .evidence import Evidence, Learned, Reason, by_case, of_all, trust
from .steps import Steps
from .tails import Tails, on_axis

_FULL_WEIGHT_ROWS = 50  # a longer case weighs no more, so it cannot make its own norm


@dataclass(frozen=True, eq=False)
class Readings:
    """One row for each number."""

    event: Ints  # for a number about a whole case, its first
    group: Ints  # those that it is compared with
    value: Floats  # on a scale like a logarithm's
    of_cases: bool

    @classmethod
    def of(
        cls, steps: Steps, values: Floats, group: Ints | None = None, *, of_cases: bool
    ) -> "Readings":
        """From one value an event, or one a case. NaN gives no row."""
        known = np.flatnonzero(np.isfinite(values))
        groups = np.zeros(len(known), dtype=np.int64) if group is None else group[known]
        return cls(steps.log.bounds[known] if of_cases else known, groups, values[known], of_cases)


@dataclass(frozen=True)
class Standing:
    """Where one number lies in its group."""

    event: int
    is_high: bool
    share: str  # "3 of 5,000": those that lie as far out
    median: float  # on the scale of `Readings.value`


class Measure(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> str: ...

    @property
    def weights(self) -> tuple[float, float]:
        """Of lying too high and too low."""

    @property
    def least_spread(self) -> float: ...

    def read(self, steps: Steps) -> Readings: ...

    def reason(self, steps: Steps, standing: Standing) -> Reason: ...


@dataclass(frozen=True, eq=False)
class MeasureNorm:
    measure: Measure
    tails: Tails

    def evidence(self, steps: Steps) -> list[Evidence]:
        readings = self.measure.read(steps)
        keys = on_axis(readings.group, readings.value)
        order = np.argsort(keys)
        return [self.judged(steps, readings, order, keys[order], 0.0)]

    def judged(
        self, steps: Steps, readings: Readings, order: Ints, keys: Floats, own: Floats | float
    ) -> Evidence:
        high, low = self.tails.ratios(keys, own)
        high *= self.measure.weights[0]
        low *= self.measure.weights[1]
        ratio, is_high = np.empty(len(keys)), np.empty(len(keys), dtype=bool)
        ratio[order], is_high[order] = high + low, high >= low
        places = np.ones_like(steps.lengths) if readings.of_cases else steps.lengths
        mean, strongest = by_case(steps.case[readings.event], ratio, places)

        def explain(cases: Ints) -> list[Reason]:
            at = strongest[cases]
            above, below, total = self.tails.counts(readings.group[at], readings.value[at])
            shares = map(of_all, np.where(is_high[at], above, below).tolist(), total.tolist())
            medians = self.tails.median(readings.group[at]).tolist()
            found = map(
                Standing, readings.event[at].tolist(), is_high[at].tolist(), shares, medians
            )
            return [self.measure.reason(steps, standing) for standing in found]

        return Evidence(self.measure.kind, self.measure.name, mean, explain)


def learn_measure(steps: Steps, measure: Measure) -> Learned:
    readings = measure.read(steps)
    keys = on_axis(readings.group, readings.value)
    order = np.argsort(keys)
    keys, case = keys[order], steps.case[readings.event][order]
    rows = np.bincount(case, minlength=steps.log.n_cases)

    def fitted(trusted: Floats | float) -> tuple[MeasureNorm, Evidence]:
        own = (trusted * _FULL_WEIGHT_ROWS / np.maximum(rows, _FULL_WEIGHT_ROWS))[case]
        norm = MeasureNorm(measure, Tails(keys, np.append(0, np.cumsum(own)), measure.least_spread))
        return norm, norm.judged(steps, readings, order, keys, own)

    norm, evidence = fitted(trust(fitted(1.0)[1].ratio))
    return norm, [evidence]
