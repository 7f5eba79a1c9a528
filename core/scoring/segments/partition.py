"""What every clustering method leaves behind: a rule that places any point."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...arrays import Floats, Ints, Mask
from ..detectors.distances.sample import squared_distances

DISTANCES = {
    "euclidean": "euclidean",
    "manhattan": "cityblock",
    "canberra": "canberra",
    "chebyshev": "chebyshev",
}  # as SciPy calls them

_POINTS_AT_ONCE = 2048


class Partition(Protocol):
    @property
    def size(self) -> int:
        """The number of segments."""

    def place(self, points: Floats) -> tuple[Ints, Floats]:
        """Each point's segment, and the nearest point that stands for usual cases."""


def distances(points: Floats, others: Floats, distance: str) -> Floats:
    if distance == "euclidean":
        return np.sqrt(squared_distances(points, others).round(9))
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(points, others, DISTANCES[distance])).round(9)


def nearest(points: Floats, others: Floats, distance: str = "euclidean") -> tuple[Ints, Floats]:
    """Which of `others` is nearest, and how far. Rounding keeps ties the same in any batch."""
    which, far = np.empty(len(points), dtype=np.int64), np.empty(len(points))
    for start in range(0, len(points), _POINTS_AT_ONCE):
        batch = slice(start, start + _POINTS_AT_ONCE)
        table = distances(points[batch], others, distance)
        which[batch] = table.argmin(axis=1)
        far[batch] = table[np.arange(len(table)), which[batch]]
    return which, far


@dataclass(frozen=True, eq=False)
class NearestCentre:
    centres: Floats
    distance: str = "euclidean"

    @property
    def size(self) -> int:
        return len(self.centres)

    def place(self, points: Floats) -> tuple[Ints, Floats]:
        segment, _ = nearest(points, self.centres, self.distance)
        return segment, self.centres[segment]


@dataclass(frozen=True, eq=False)
class Nested:
    """Broad segments, each split again. Its own segments are the finest ones."""

    broad: Partition
    splits: tuple[Partition, ...]

    @property
    def size(self) -> int:
        return sum(split.size for split in self.splits)

    def place(self, points: Floats) -> tuple[Ints, Floats]:
        broad, usual = self.broad.place(points)
        segment, first = np.empty_like(broad), 0
        for index, split in enumerate(self.splits):
            if (inside := broad == index).any():
                within, usual[inside] = split.place(points[inside])
                segment[inside] = first + within
            first += split.size
        return segment, usual


@dataclass(frozen=True, eq=False)
class HeldToLargeSegments:
    """An odd case must not pass for usual by being the centre of a segment of its own."""

    inner: Partition
    is_tiny: Mask  # one value a segment
    large_centres: Floats

    @property
    def size(self) -> int:
        return self.inner.size

    def place(self, points: Floats) -> tuple[Ints, Floats]:
        segment, usual = self.inner.place(points)
        lonely = self.is_tiny[segment]
        usual[lonely] = self.large_centres[nearest(points[lonely], self.large_centres)[0]]
        return segment, usual
