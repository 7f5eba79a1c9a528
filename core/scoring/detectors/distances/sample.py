"""The cases that a costly detector learns from: all that differ, or a seeded sample of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Ints
from ....features.encoding import Encoding
from .scaling import Scaling

ABSENT = -1

_CASES_AT_ONCE = 4096
_LANDMARKS = 256


@dataclass(frozen=True, eq=False)
class Profiles:
    """A log's cases, with those that are equal in every feature taken together."""

    encoding: Encoding
    scaling: Scaling
    example: Ints  # a case for each profile
    counts: Ints  # how many cases have each profile
    of_case: Ints

    @classmethod
    def of(cls, encoding: Encoding, scaling: Scaling) -> "Profiles":
        # Ordered by content, so that neither case ids nor row order decide a tie or a sample.
        key = np.zeros(encoding.n_cases, dtype=np.uint64)
        for column in encoding.columns:
            key ^= np.nan_to_num(column + 0.0, nan=np.inf).astype(np.float64).view(np.uint64)
            for _ in range(2):
                key ^= key >> np.uint64(31)
                key *= np.uint64(0x9E3779B97F4A7C15)
        _, example, of_case, counts = np.unique(key, True, True, True)
        return cls(encoding, scaling, example, counts, of_case)

    def __len__(self) -> int:
        return len(self.counts)

    def points(self, profiles: Ints) -> Floats:
        return self.scaling.points(self.encoding, self.example[profiles])

    def batches(self) -> Iterator[Ints]:
        """All profiles, in the log's order so that neighbours in memory are read together."""
        order = np.argsort(self.example)
        yield from np.split(order, range(_CASES_AT_ONCE, len(self), _CASES_AT_ONCE))


@dataclass(frozen=True, eq=False)
class Sample:
    """Each array has one row a profile."""

    points: Floats
    counts: Ints  # the cases with this very profile
    weights: Floats  # the cases that it stands for


def draw_sample(profiles: Profiles, most: int, random: np.random.Generator) -> tuple[Sample, Ints]:
    """The sample, and each profile's place in it or ABSENT.

    Whether an outlying case's few lookalikes are drawn would decide its score. So the most outlying
    profiles fill half of the sample, and chance picks only among the rest, where it matters little.
    """
    counts = profiles.counts
    drawn, chance = np.arange(len(profiles)), np.ones(len(profiles))
    if len(profiles) > most:
        outlying = np.argsort(-_remoteness(profiles, random), kind="stable")[: most // 2]
        others = counts.sum() - counts[outlying].sum()
        chance = np.minimum(counts * (most - len(outlying)) / others, 1)
        chance[outlying] = 1
        drawn = np.flatnonzero(random.random(len(profiles)) < chance)
    place = np.full(len(profiles), ABSENT)
    place[drawn] = np.arange(len(drawn))
    return Sample(profiles.points(drawn), counts[drawn], counts[drawn] / chance[drawn]), place


def squared_distances(points: Floats, others: Floats) -> Floats:
    squares = points @ (-2 * others.T)
    squares += np.einsum("ij,ij->i", others, others)
    squares += np.einsum("ij,ij->i", points, points)[:, None]
    return np.maximum(squares, 0, out=squares)


def _remoteness(profiles: Profiles, random: np.random.Generator) -> Floats:
    """How far the second nearest of a few random cases is. The nearest may be the case itself."""
    shares = profiles.counts / profiles.counts.sum()
    landmarks = profiles.points(random.choice(len(profiles), _LANDMARKS, p=shares))
    remoteness = np.empty(len(profiles))
    for batch in profiles.batches():
        squares = squared_distances(profiles.points(batch), landmarks)
        squares[np.arange(len(batch)), squares.argmin(axis=1)] = np.inf
        remoteness[batch] = squares.min(axis=1)
    return remoteness
