"""k-means, its L1 form, and Huang's k-prototypes: they differ in what stands for a segment."""

import warnings
from collections.abc import Callable

import numpy as np

from ...arrays import Floats, Ints, stable_order
from .partition import NearestCentre, nearest
from .space import Cloud

_ROUNDS = 30
_FEW = 20  # so few centres depend on where they start, and are cheap to start again


def k_means(cloud: Cloud, count: int, seed: int) -> NearestCentre:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    starts = 3 if count <= _FEW else 1
    means = KMeans(min(count, len(cloud)), n_init=starts, max_iter=_ROUNDS, random_state=seed)
    # Threads add up in any order, which could give other segments for the same seed.
    with (
        threadpool_limits(1, "openmp"),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        means.fit(cloud.points, sample_weight=cloud.counts)
    return _largest_first(cloud, means.cluster_centers_, means.labels_, "euclidean")


def k_medians(cloud: Cloud, count: int, seed: int) -> NearestCentre:
    def medians(segment: Ints, size: int) -> Floats:
        groups = np.split(stable_order(segment), np.cumsum(np.bincount(segment))[:-1])
        cases = (np.repeat(cloud.points[own], cloud.counts[own], axis=0) for own in groups)
        return np.array([np.median(points, axis=0) for points in cases])

    return _refined(cloud, k_means(cloud, count, seed), medians, "manhattan")


def k_prototypes(cloud: Cloud, count: int, seed: int, categories: list[list[int]]) -> NearestCentre:
    """Means of numbers and modes of categories. Another category adds 1 to the squared distance."""
    full = cloud.points.max(axis=0)

    def prototypes(segment: Ints, size: int) -> Floats:
        sums, sizes = cloud.sums(segment, size)
        centres = sums / sizes[:, None]
        for flags in categories:
            shares = centres[:, flags] / np.where(full[flags] > 0, full[flags], 1)
            mode = np.column_stack([shares, 1 - shares.sum(axis=1)]).argmax(axis=1)
            centres[:, flags] = (mode[:, None] == np.arange(len(flags))) * full[flags]
        return centres

    return _refined(cloud, k_means(cloud, count, seed), prototypes, "euclidean")


def _refined(
    cloud: Cloud, start: NearestCentre, centres_of: Callable[[Ints, int], Floats], distance: str
) -> NearestCentre:
    """Lloyd's rounds, until no case moves."""
    segment, _ = start.place(cloud.points)
    for _ in range(_ROUNDS):
        used, before = np.unique(segment, return_inverse=True)
        centres = centres_of(before, len(used))
        segment, _ = nearest(cloud.points, centres, distance)
        if np.array_equal(segment, before):
            break
    return _largest_first(cloud, centres, segment, distance)


def _largest_first(cloud: Cloud, centres: Floats, segment: Ints, distance: str) -> NearestCentre:
    sizes = np.bincount(segment, cloud.counts)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return NearestCentre(centres[order], distance)
