"""From a model's margins to probabilities, by Platt's method."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from ...arrays import Floats

_LEAST_SLOPE = 0.02  # per standard deviation: a model that found nothing is not turned around


@dataclass(frozen=True)
class Calibration:
    slope: float
    intercept: float

    @classmethod
    def learn(cls, margins: Floats, labels: Floats) -> "Calibration":
        """The margins must be of cases that the model did not learn from."""
        centre, spread = float(margins.mean()), float(margins.std()) or 1.0
        yes = labels.sum()
        # Targets just short of 0 and 1 keep a few well-parted cases from meaning certainty.
        targets = np.where(labels == 1, (yes + 1) / (yes + 2), 1 / (len(labels) - yes + 2))
        line = LogisticRegression(C=1e4).fit(
            np.tile((margins - centre) / spread, 2)[:, None],
            np.repeat([1, 0], len(labels)),
            sample_weight=np.concatenate([targets, 1 - targets]),
        )
        slope, intercept = float(line.coef_[0, 0]), float(line.intercept_[0])
        if slope < _LEAST_SLOPE:
            slope, intercept = _LEAST_SLOPE, float(logit(labels.mean()))
        return cls(slope / spread, intercept - slope * centre / spread)

    def probabilities(self, margins: Floats) -> Floats:
        return np.asarray(expit(self.slope * margins + self.intercept))


def at_even_odds(probabilities: Floats, base_rate: float) -> Floats:
    """The same evidence, were findings as common as other cases."""
    return np.asarray(expit(logit(probabilities) - logit(base_rate)))
