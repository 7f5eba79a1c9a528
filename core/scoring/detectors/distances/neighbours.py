"""A case against the cases most like it: k-nearest neighbours, and the local outlier factor."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

from ....arrays import Floats, Ints
from ....log import EventLog
from ....progress import Progress, unwatched
from ...scorer import Fit
from .sample import Sample
from .scorer import fit_by_distance

NEIGHBOURS = 20
# Among identical cases the density is infinite, and so would be the factor of any case near them.
LEAST_REACH = 0.5

_SAMPLE_SIZES = (4_000, 20_000)
_MOST_PAIRS = 2 * 10**9  # between those sizes, the sample shrinks as the log grows
_TIE_BREAK = 1e-11  # far above rounding errors, far below real differences


def fit_knn(log: EventLog, *, seed: int = 0, progress: Progress = unwatched) -> Fit:
    return fit_by_distance(
        log, Neighbours.learn, sample_size=_sample_size, seed=seed, progress=progress
    )


def fit_lof(log: EventLog, *, seed: int = 0, progress: Progress = unwatched) -> Fit:
    return fit_by_distance(
        log, LocalDensity.learn, sample_size=_sample_size, seed=seed, progress=progress
    )


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The score is the mean distance to the nearest other cases."""

    points: Floats
    counts: Ints

    @classmethod
    def learn(cls, sample: Sample, _random: np.random.Generator) -> "Neighbours":
        return cls(sample.points, sample.counts)

    def scores(self, points: Floats, own: Ints) -> Floats:
        _, distances, shares = self.nearest(points, own)
        return np.asarray((distances * shares).sum(axis=1))

    def gaps(self, points: Floats, own: Ints) -> Floats:
        """A row adds up to the mean distance."""
        nearest, distances, shares = self.nearest(points, own)
        weights = np.divide(shares, distances, out=np.zeros_like(shares), where=distances > 0)
        gaps = np.zeros_like(points)
        for neighbour, weight in zip(nearest.T, weights.T, strict=True):
            gaps += (points - self.points[neighbour]) ** 2 * weight[:, None]
        return gaps

    def nearest(self, points: Floats, own: Ints) -> tuple[Ints, Floats, Floats]:
        """Points by places: a profile, its distance, and its share of the point's neighbours."""
        places = min(NEIGHBOURS + 1, len(self.points))
        lifted = np.column_stack([points[:, self._varies], np.zeros(len(points))])
        nearest = self._index.kneighbors(lifted, places, return_distance=False)
        distances = np.empty(nearest.shape)
        for place, neighbour in enumerate(nearest.T):
            gap = points - self.points[neighbour]
            distances[:, place] = np.sqrt(np.einsum("ij,ij->i", gap, gap))
        others = self.counts[nearest] - (nearest == own[:, None])
        taken = np.diff(np.minimum(others.cumsum(axis=1), NEIGHBOURS), axis=1, prepend=0)
        return nearest, distances, taken / np.maximum(taken.sum(axis=1, keepdims=True), 1)

    @cached_property
    def _varies(self) -> Ints:
        """The other features add the same to every distance, and only slow the search."""
        return np.flatnonzero(np.ptp(self.points, axis=0))

    @cached_property
    def _index(self) -> Any:
        # One more coordinate settles equal distances the same way in every batch.
        lift = np.sqrt(_TIE_BREAK * np.arange(len(self.points)))
        return NearestNeighbors().fit(np.column_stack([self.points[:, self._varies], lift]))


@dataclass(frozen=True, eq=False)
class LocalDensity:
    """Breunig and others' factor: how much more room a case has than its neighbours have."""

    neighbours: Neighbours
    radius: Floats  # of each profile's neighbourhood
    room: Floats  # each profile's mean reachability distance: one over its density

    @classmethod
    def learn(cls, sample: Sample, random: np.random.Generator) -> "LocalDensity":
        neighbours = Neighbours.learn(sample, random)
        found = neighbours.nearest(sample.points, np.arange(len(sample.points)))
        _, distances, shares = found
        radius = distances.max(axis=1, where=shares > 0, initial=LEAST_REACH)
        return cls(neighbours, radius, _room(radius, *found))

    def scores(self, points: Floats, own: Ints) -> Floats:
        nearest, distances, shares = self.neighbours.nearest(points, own)
        density_around = (shares / self.room[nearest]).sum(axis=1)
        factor = _room(self.radius, nearest, distances, shares) * density_around
        return np.where(shares.any(axis=1), factor, 1)

    def gaps(self, points: Floats, own: Ints) -> Floats:
        return self.neighbours.gaps(points, own)


def _room(radius: Floats, nearest: Ints, distances: Floats, shares: Floats) -> Floats:
    reach = (np.maximum(distances, radius[nearest]) * shares).sum(axis=1)
    return np.asarray(np.maximum(reach, LEAST_REACH))


def _sample_size(profiles: int) -> int:
    return int(np.clip(_MOST_PAIRS // profiles, *_SAMPLE_SIZES))
