"""Features on one scale, so that seconds, amounts and counts weigh alike in a distance."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints
from ....features.encoding import Encoding
from ....features.feature import Feature
from ...population import Population, Spread

# Without a floor, one step by a rare performer would outweigh everything else about a case.
_LEAST_DEVIATION_OF_A_COUNT = 0.2


@dataclass(frozen=True, eq=False)
class Scaling:
    """Even near `origin`, logarithmic beyond `knee`, then in standard deviations from the mean.

    Each array has one value a feature.
    """

    blank: Floats
    origin: Floats
    knee: Floats
    mean: Floats
    deviation: Floats

    @classmethod
    def of(cls, population: Population) -> "Scaling":
        settings = np.array(list(map(_settings, population.features, population.spreads)))
        return cls(population.medians, *settings.T)

    def points(self, encoding: Encoding, cases: Ints) -> Floats:
        """These cases by all features."""
        matrix = encoding.matrix(cases, blanks=self.blank)
        squeezed = np.arcsinh((matrix - self.origin) / self.knee)
        return np.ascontiguousarray((squeezed - self.mean) / self.deviation)


def _settings(feature: Feature, spread: Spread) -> tuple[float, float, float, float]:
    cases = np.diff(spread.below)
    origin = spread.median if feature.unit == "number" else 0
    away = np.abs(spread.values - origin)
    knee = 1.0
    if feature.unit != "flag" and away.any():
        knee = float(np.quantile(away, 0.5, weights=cases * (away > 0), method="inverted_cdf"))
        knee *= 4 if feature.unit == "number" else 1  # a bell curve keeps its shape
    squeezed = np.arcsinh((spread.values - origin) / knee)
    mean = float(np.average(squeezed, weights=cases))
    deviation = float(np.sqrt(np.average((squeezed - mean) ** 2, weights=cases)))
    if feature.unit in ("flag", "count") or len(spread.values) == 1:
        deviation = max(deviation, _LEAST_DEVIATION_OF_A_COUNT)
    return origin, knee, mean, deviation or 1
