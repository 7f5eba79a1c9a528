"""What the distance detectors share: scaling, sampling, scoring in batches, and reasons."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl

from ....arrays import Floats, Ints, Mask
from ....features.encoding import encode_with
from ....log import EventLog
from ....progress import Progress, unwatched
from ...population import Population
from ...reasons import detector_reasons
from ...scorer import Fit
from ..watched import watched_features
from .sample import ABSENT, Profiles, Sample, draw_sample
from .scaling import Scaling

_IN_CONTEXT = "Cases that are otherwise like it differ in this."


class Yardstick(Protocol):
    """`own` is each point's place in the sample, or ABSENT. One case there is left out."""

    def scores(self, points: Floats, own: Ints) -> Floats: ...

    def gaps(self, points: Floats, own: Ints) -> Floats:
        """Points by features: each feature's part in the distance that the score rests on."""


def fit_by_distance(
    log: EventLog,
    learn: Callable[[Sample, np.random.Generator], Yardstick],
    *,
    sample_size: Callable[[int], int],
    seed: int,
    progress: Progress,
) -> Fit:
    """`sample_size` is told how many different cases there are."""
    progress(0.05, "Describing each case")
    encoding = watched_features(log)
    population = Population.of(encoding)
    profiles = Profiles.of(encoding, Scaling.of(population))
    progress(0.2, "Learning what is usual")
    random = np.random.default_rng(seed)
    sample, own = draw_sample(profiles, sample_size(len(profiles)), random)
    yardstick = learn(sample, random)
    values = _scores(yardstick, profiles, own, progress)
    model = DistanceModel(
        population,
        profiles.scaling,
        yardstick,
        typical_score=float(np.median(values)),
        cases_sampled=int(sample.counts.sum()),
        cases_fitted=log.n_cases,
    )
    return Fit(model, DistanceScores(model, profiles, own, values))


@dataclass(frozen=True, eq=False)
class DistanceModel:
    population: Population
    scaling: Scaling
    yardstick: Yardstick
    typical_score: float
    cases_sampled: int
    cases_fitted: int

    def score(self, log: EventLog) -> "DistanceScores":
        profiles = Profiles.of(encode_with(log, self.population.features), self.scaling)
        own = np.full(len(profiles), ABSENT)
        return DistanceScores(self, profiles, own, _scores(self.yardstick, profiles, own))


@dataclass(frozen=True, eq=False)
class DistanceScores:
    model: DistanceModel
    profiles: Profiles
    own: Ints  # each profile's place in the model's sample
    values: Floats

    def members(self, cases: Ints) -> Floats:
        return self.values[cases, None]

    def contributions(self, cases: Ints) -> Floats:
        profiles, which = np.unique(self.profiles.of_case[cases], return_inverse=True)
        return self.model.yardstick.gaps(self.profiles.points(profiles), self.own[profiles])[which]

    def reason_kinds(self) -> dict[str, Mask]:
        return {}

    def reasons(self, cases: Ints) -> pl.DataFrame:
        return detector_reasons(
            cases,
            self.values[cases] > self.model.typical_score,
            self.contributions,
            self.profiles.encoding,
            self.model.population,
            if_common=_IN_CONTEXT,
        )


def _scores(
    yardstick: Yardstick, profiles: Profiles, own: Ints, progress: Progress = unwatched
) -> Floats:
    scores, done = np.empty(len(profiles)), 0
    for batch in profiles.batches():
        progress(0.4 + 0.55 * done / len(profiles), "Scoring each case")
        scores[batch] = yardstick.scores(profiles.points(batch), own[batch])
        done += len(batch)
    # The last digits of a matrix product depend on its shape, and so on the batch.
    return scores.round(6)[profiles.of_case] + 0.0
