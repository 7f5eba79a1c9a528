"""DBSCAN and HDBSCAN. Neither can predict, so a case joins the nearest one that they placed."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...errors import InputError
from .partition import distances, nearest
from .space import Cloud

LEAST_NEIGHBOURS = 5  # the case itself included
_DENSE_SHARE = 0.9  # of the cases, which the chosen radius makes dense
_LEAST_SHARE = 0.01  # of a segment that HDBSCAN keeps
_NOISE = -1


@dataclass(frozen=True, eq=False)
class DenseAreas:
    """The last segment holds the outliers."""

    anchors: Floats
    segments: Ints  # of each anchor
    reach: Floats  # of each anchor
    strays: Floats  # cases that were found to be outliers, and claim what is nearer to them
    distance: str

    @property
    def size(self) -> int:
        return int(self.segments.max()) + 2

    def place(self, points: Floats) -> tuple[Ints, Floats]:
        anchor, far = nearest(points, self.anchors, self.distance)
        is_in = far <= self.reach[anchor]
        if len(self.strays):
            is_in &= far <= nearest(points, self.strays, self.distance)[1]
        return np.where(is_in, self.segments[anchor], self.size - 1), self.anchors[anchor]


def dbscan(cloud: Cloud, distance: str, radius: float | None) -> DenseAreas:
    from sklearn.cluster import DBSCAN

    points, table, room = _neighbourhoods(cloud, distance)
    radius = radius or max(float(np.quantile(room, _DENSE_SHARE)), 1e-4)
    found = DBSCAN(radius, min_samples=LEAST_NEIGHBOURS, metric="precomputed").fit(table)
    cores = found.core_sample_indices_
    if not len(cores):
        raise InputError(
            f"No case has {LEAST_NEIGHBOURS - 1} others within a radius of {radius:g}. "
            "Give a larger radius, or none."
        )
    reach = np.full(len(cores), radius)
    return _areas(points[cores], found.labels_[cores], reach, points[:0], distance)


def hdbscan(cloud: Cloud, distance: str) -> DenseAreas:
    from sklearn.cluster import HDBSCAN

    points, table, room = _neighbourhoods(cloud, distance)
    least = max(LEAST_NEIGHBOURS, round(_LEAST_SHARE * len(points)))
    for may_be_one in (False, True):
        labels = HDBSCAN(
            least,
            min_samples=LEAST_NEIGHBOURS,
            metric="precomputed",
            allow_single_cluster=may_be_one,
            copy=True,
        ).fit_predict(table)
        if (is_in := labels != _NOISE).any():
            widest = np.zeros(labels.max() + 1)
            np.maximum.at(widest, labels[is_in], room[is_in])
            reach = widest[labels[is_in]]
            return _areas(points[is_in], labels[is_in], reach, points[~is_in], distance)
    raise InputError("HDBSCAN finds no dense group among these cases. Try k-means.")


def _neighbourhoods(cloud: Cloud, distance: str) -> tuple[Floats, Floats, Floats]:
    """The cases, their distances, and the radius that holds enough neighbours of each."""
    points = cloud.each_case()
    if len(points) < LEAST_NEIGHBOURS:
        raise InputError(
            f"A dense group needs {LEAST_NEIGHBOURS} cases, and there are {len(points)}. "
            "Try k-means."
        )
    table = distances(points, points, distance)
    table = np.minimum(table, table.T)
    room = np.partition(table, LEAST_NEIGHBOURS - 1, axis=1)[:, LEAST_NEIGHBOURS - 1]
    return points, table, room


def _areas(
    anchors: Floats, labels: Ints, reach: Floats, strays: Floats, distance: str
) -> DenseAreas:
    by_size = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    anchors, first = np.unique(anchors, axis=0, return_index=True)
    return DenseAreas(anchors, by_size[labels[first]], reach[first], strays, distance)
