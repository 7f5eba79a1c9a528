"""Schölkopf and others' one-class SVM: how far a case lies outside a boundary around the rest."""

from dataclasses import dataclass

import numpy as np
from sklearn.svm import OneClassSVM

from ....arrays import Floats, Ints
from ....log import EventLog
from ....progress import Progress, unwatched
from ...scorer import Fit
from .sample import ABSENT, Sample, squared_distances
from .scorer import fit_by_distance

OUTSIDE = 0.5  # nu: the share of cases that the boundary leaves out


def fit_ocsvm(log: EventLog, *, seed: int = 0, progress: Progress = unwatched) -> Fit:
    return fit_by_distance(
        log, Boundary.learn, sample_size=_sample_size, seed=seed, progress=progress
    )


@dataclass(frozen=True, eq=False)
class Boundary:
    """The score is minus the log of a case's mean likeness to the support vectors.

    That orders cases as the decision function does, except that far ones do not all tie at zero.
    """

    vectors: Floats
    weights: Floats
    one_case: Floats  # the part of each weight that is owed to a single case
    vector_of: Ints  # for each profile of the sample, its support vector or ABSENT
    gamma: float

    @classmethod
    def learn(cls, sample: Sample, _random: np.random.Generator) -> "Boundary":
        points, weights = sample.points, sample.weights
        mean = np.average(points, axis=0, weights=weights)
        variance = float(np.average((points - mean) ** 2, axis=0, weights=weights).sum())
        gamma = 1 / max(2 * variance, 1)
        machine = OneClassSVM(nu=OUTSIDE, gamma=gamma).fit(points, sample_weight=weights)
        support, alpha = machine.support_, machine.dual_coef_[0]
        vector_of = np.full(len(points), ABSENT)
        vector_of[support] = np.arange(len(support))
        return cls(points[support], alpha, alpha / sample.counts[support], vector_of, gamma)

    def scores(self, points: Floats, own: Ints) -> Floats:
        return self._likeness(points, own)[1]

    def gaps(self, points: Floats, own: Ints) -> Floats:
        """Squared distances from the support vectors, averaged by their part in the score."""
        likeness, _ = self._likeness(points, own)
        centre = likeness @ self.vectors / likeness.sum(axis=1, keepdims=True)
        return np.asarray((points - centre) ** 2)

    def _likeness(self, points: Floats, own: Ints) -> tuple[Floats, Floats]:
        """Points by vectors, each row up to a factor; and the scores."""
        terms = squared_distances(points, self.vectors)
        terms *= -self.gamma
        terms += np.log(self.weights)
        total = np.full(len(points), self.weights.sum())
        if len(self.vectors) > 1:  # a lone vector has no other to be compared with
            rows = np.flatnonzero((own != ABSENT) & (self.vector_of[own] != ABSENT))
            vector = self.vector_of[own[rows]]
            with np.errstate(divide="ignore"):
                terms[rows, vector] = np.log(self.weights[vector] - self.one_case[vector])
            total[rows] -= self.one_case[vector]
        largest = terms.max(axis=1)
        terms -= largest[:, None]
        np.exp(terms, out=terms)
        return terms, np.log(total / terms.sum(axis=1)) - largest


def _sample_size(profiles: int) -> int:
    """Every case is compared with about half of the sample, so a large log gets a smaller one."""
    return 6_000 if profiles <= 50_000 else 3_000
