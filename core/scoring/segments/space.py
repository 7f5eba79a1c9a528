"""Cases as points, placed so that what happened in a case counts for more than how often."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...errors import InputError
from ...features.encoding import Encoding, encode_cases
from ...features.feature import Feature
from ...log import EventLog
from ...memo import per_log
from ..detectors.distances.sample import Profiles
from ..detectors.distances.scaling import Scaling
from ..population import Population

_OF_A_NUMBER = 0.5  # two standard deviations weigh as much as a yes against a no
_OF_A_COUNT = 0.03  # keeps 5 repeats apart from 50
_HALF_WAY = 0.3  # one more than the fewest is three quarters of the way to many
_PEOPLE = ("performer", "other_performers")
_TIMING = ("duration", "wait", "night", "weekend", "night_by_people", "weekend_by_people")


@dataclass(frozen=True, eq=False)
class Space(Scaling):
    """The detectors' scale inflates what is rare. Here a rare step weighs as much as any other."""

    weight: Floats  # of the value in standard deviations
    presence: Floats  # the weight of a count being above its fewest; 0 for other features
    fewest: Floats
    is_flag: Mask

    def points(self, encoding: Encoding, cases: Ints) -> Floats:
        raw = encoding.matrix(cases, blanks=self.blank)
        points = np.where(self.is_flag, raw, super().points(encoding, cases)) * self.weight
        beyond = raw - self.fewest
        points += self.presence * beyond / (np.abs(beyond) + _HALF_WAY)
        return np.ascontiguousarray(points)


def categories(features: tuple[Feature, ...]) -> list[list[int]]:
    """The flags of each column. At most one flag of a group holds for a case."""
    groups: dict[str | int, list[int]] = {}
    for index, feature in enumerate(features):
        if feature.unit == "flag":
            groups.setdefault(feature.column or index, []).append(index)
    return list(groups.values())


@per_log
def profiles_of(log: EventLog) -> Profiles:
    encoding = encode_cases(log)
    if not encoding.features:
        raise InputError(
            "These cases are alike in all that is measured, so there is nothing to group them by. "
            "Widen the scope, or load a log with more cases or columns."
        )
    features, population = encoding.features, Population.of(encoding)
    is_timing = np.array([feature.kind in _TIMING for feature in features])
    is_count = np.array([feature.unit == "count" for feature in features]) & ~is_timing
    is_flag = np.array([feature.unit == "flag" for feature in features])
    weight = np.where(is_count, _OF_A_COUNT, _OF_A_NUMBER)
    # Twenty waits would drown the route, so all timing together weighs as one number.
    weight[is_timing] /= np.sqrt(max(is_timing.sum(), 1))
    for group in categories(features):  # another value is one step away, though two flags change
        weight[group] = 1 if len(group) == 1 else np.sqrt(0.5)
    # So would a dozen people a case: an entirely different team weighs as one other category.
    presence, is_person = is_count + 0.0, np.array([each.kind in _PEOPLE for each in features])
    team = sum(np.count_nonzero(encoding.columns[at]) for at in np.flatnonzero(is_person))
    for weights in (presence, weight):
        weights[is_person] /= np.sqrt(max(team / log.n_cases, 1))
    space = Space(
        **vars(Scaling.of(population)),
        weight=weight,
        presence=presence,
        fewest=np.array([spread.values[0] for spread in population.spreads]),
        is_flag=is_flag,
    )
    return Profiles.of(encoding, space)


@dataclass(frozen=True, eq=False)
class Cloud:
    """Cases to learn from, with equal ones taken together."""

    points: Floats
    counts: Ints

    @classmethod
    def drawn(cls, profiles: Profiles, most: int, seed: int) -> "Cloud":
        """Every case has the same chance, since a sample must keep the density of the whole."""
        cases = np.repeat(np.arange(len(profiles)), profiles.counts)
        if len(cases) > most:
            cases = np.random.default_rng(seed).choice(cases, most, replace=False)
        drawn, counts = np.unique(cases, return_counts=True)
        return cls(profiles.points(drawn), counts)

    def __len__(self) -> int:
        return len(self.counts)

    def part(self, keep: Mask) -> "Cloud":
        return Cloud(self.points[keep], self.counts[keep])

    def each_case(self) -> Floats:
        return np.repeat(self.points, self.counts, axis=0)

    def sums(self, groups: Ints, size: int) -> tuple[Floats, Floats]:
        """For each group, the sum of its cases' points, and their number."""
        from scipy.sparse import csr_array

        members = csr_array((self.counts, (groups, np.arange(len(self)))), (size, len(self)))
        return members @ self.points, np.bincount(groups, self.counts, size).astype(float)
