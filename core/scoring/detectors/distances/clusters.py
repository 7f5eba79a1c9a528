"""The distance to the nearest centre of a large cluster, as in He, Xu and Deng's CBLOF."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans

from ....arrays import Floats, Ints
from ....log import EventLog
from ....progress import Progress, unwatched
from ...scorer import Fit
from .sample import ABSENT, Sample, squared_distances
from .scorer import fit_by_distance

CLUSTERS = 8
CLUSTERINGS = 20  # one alone depends much on where its centres start
SAMPLE_SIZE = 20_000
# A few odd cases must not pass for normal by forming a cluster of their own.
LEAST_SHARE = 0.05
LEAST_CASES = 5


def fit_cluster(log: EventLog, *, seed: int = 0, progress: Progress = unwatched) -> Fit:
    return fit_by_distance(
        log, Centres.learn, sample_size=lambda _: SAMPLE_SIZE, seed=seed, progress=progress
    )


@dataclass(frozen=True, eq=False)
class Clustering:
    centres: Floats  # of the large clusters
    sizes: Floats
    home: Ints  # for each profile of the sample, the large cluster that it is in, or ABSENT

    @classmethod
    def of(cls, sample: Sample, seed: int) -> "Clustering":
        means = KMeans(min(CLUSTERS, len(sample.points)), n_init=1, max_iter=30, random_state=seed)
        labels = means.fit_predict(sample.points, sample_weight=sample.weights)
        sizes = np.bincount(labels, sample.weights).astype(float)
        is_large = sizes >= min(max(LEAST_SHARE * sizes.sum(), LEAST_CASES), sizes.max())
        if sizes.max() < LEAST_CASES:  # too few cases to cluster
            labels, sizes, is_large = labels * 0, sizes.sum(keepdims=True), np.array([True])
        members = (labels == np.flatnonzero(is_large)[:, None]) * sample.weights
        home = np.where(is_large, np.cumsum(is_large) - 1, ABSENT)[labels]
        return cls(members @ sample.points / sizes[is_large, None], sizes[is_large], home)

    def offsets(self, points: Floats, own: Ints) -> Floats:
        """From the nearest centre to each point, with the centre where it would be without it."""
        home = np.where(own == ABSENT, ABSENT, self.home[own])
        is_home = home[:, None] == np.arange(len(self.sizes))
        stretch = np.where(is_home, self.sizes / np.maximum(self.sizes - 1, 1), 1)
        nearest = (squared_distances(points, self.centres) * stretch**2).argmin(axis=1)
        offsets = points - self.centres[nearest]
        offsets *= stretch[np.arange(len(points)), nearest, None]
        return np.asarray(offsets)


@dataclass(frozen=True, eq=False)
class Centres:
    """The score is the mean distance over several k-means clusterings."""

    clusterings: tuple[Clustering, ...]

    @classmethod
    def learn(cls, sample: Sample, random: np.random.Generator) -> "Centres":
        seeds = random.integers(2**31, size=CLUSTERINGS).tolist()
        return cls(tuple(Clustering.of(sample, seed) for seed in seeds))

    def scores(self, points: Floats, own: Ints) -> Floats:
        return np.asarray(np.mean([length for _, length in self._offsets(points, own)], axis=0))

    def gaps(self, points: Floats, own: Ints) -> Floats:
        """A row adds up to the score."""
        gaps = np.zeros_like(points)
        for offsets, length in self._offsets(points, own):
            gaps += offsets**2 / np.maximum(length, 1e-9)[:, None]
        return gaps / len(self.clusterings)

    def _offsets(self, points: Floats, own: Ints) -> Iterator[tuple[Floats, Floats]]:
        for clustering in self.clusterings:
            offsets = clustering.offsets(points, own)
            yield offsets, np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
