"""A mixture of Gaussians, each with its own spread in each feature."""

import warnings
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from .centres import k_means
from .space import Cloud

_LEAST_VARIANCE = 0.01  # or a segment would shrink onto one value of a count
_ROUNDS = 30


@dataclass(frozen=True, eq=False)
class Mixture:
    means: Floats
    variances: Floats
    shares: Floats

    @classmethod
    def learn(cls, cloud: Cloud, count: int, seed: int) -> "Mixture":
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        start = k_means(cloud, count, seed).centres
        if len(start) == 1:
            return cls(start, np.ones_like(start), np.ones(1))
        mixture = GaussianMixture(
            len(start),
            covariance_type="diag",
            reg_covar=_LEAST_VARIANCE,
            max_iter=_ROUNDS,
            init_params="random_from_data",
            means_init=start,
            random_state=seed,
        )
        cases = cloud.each_case()
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            sizes = np.bincount(mixture.fit_predict(cases))
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        return cls(mixture.means_[order], mixture.covariances_[order], mixture.weights_[order])

    @property
    def size(self) -> int:
        return len(self.means)

    def place(self, points: Floats) -> tuple[Ints, Floats]:
        sharp = 1 / self.variances
        cost = points**2 @ sharp.T - 2 * points @ (self.means * sharp).T
        cost += (self.means**2 * sharp - np.log(sharp)).sum(axis=1) - 2 * np.log(self.shares)
        segment = cost.round(6).argmin(axis=1)
        return segment, self.means[segment]
