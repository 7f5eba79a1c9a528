"""Fitted segments in the shape of a scorer: they place, score and explain the cases of any log."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask
from ...features.encoding import encode_with
from ...formatting import counted, percent
from ...log import EventLog
from ...progress import Progress, unwatched
from ..detectors.distances.sample import Profiles
from ..population import Population
from ..reasons import completed, detector_reasons
from .partition import Partition
from .rates import Rates
from .space import Space
from .traits import in_words

OUTLIERS = "Outliers"

_IN_CONTEXT = "The cases of the nearest segment differ in this."


@dataclass(frozen=True, eq=False)
class Placement:
    """Arrays have one value a case."""

    profiles: Profiles
    segment: Ints
    distance: Floats  # from its segment's centre, or from the nearest case in a dense group

    @classmethod
    def of(
        cls, profiles: Profiles, partition: Partition, progress: Progress = unwatched
    ) -> "Placement":
        segment, distance = np.empty(len(profiles), dtype=np.int64), np.empty(len(profiles))
        done = 0
        for batch in profiles.batches():
            progress(0.6 + 0.3 * done / len(profiles), "Placing each case")
            points = profiles.points(batch)
            segment[batch], usual = partition.place(points)
            distance[batch] = np.linalg.norm(points - usual, axis=1)
            done += len(batch)
        return cls(profiles, segment[profiles.of_case], distance.round(6)[profiles.of_case])


@dataclass(frozen=True, eq=False)
class SegmentModel:
    method: str
    population: Population
    space: Space
    partition: Partition
    names: tuple[str, ...]
    traits: tuple[tuple[str, ...], ...]  # what sets each segment apart
    rates: Rates | None  # on the training cases, where there were labels
    typical_distance: float
    cases_sampled: int
    cases_fitted: int

    def score(self, log: EventLog) -> "SegmentScores":
        profiles = Profiles.of(encode_with(log, self.population.features), self.space)
        rates = (self.rates,) if self.rates else ()
        judge = np.zeros(log.n_cases, dtype=np.int64)
        return SegmentScores(self, Placement.of(profiles, self.partition), rates, judge)


@dataclass(frozen=True, eq=False)
class SegmentScores:
    """The rate of findings in a case's segment; without labels, its distance from the segment."""

    model: SegmentModel
    placement: Placement
    rates: tuple[Rates, ...]
    judge: Ints  # for each case, the rates that were counted without it

    @cached_property
    def values(self) -> Floats:
        if not self.rates:
            return self.placement.distance
        return np.array([each.estimate for each in self.rates])[self.judge, self.placement.segment]

    def members(self, cases: Ints) -> Floats:
        return self.values[cases, None]

    def reason_kinds(self) -> dict[str, Mask]:
        return {}

    def reasons(self, cases: Ints) -> pl.DataFrame:
        if not self.rates:
            return self.differences(cases)
        size = len(self.model.names)
        keys = self.judge[cases] * size + self.placement.segment[cases]
        distinct, which = np.unique(keys, return_inverse=True)
        sentences = [self._sentences(*divmod(key, size)) for key in distinct.tolist()]
        said = pl.Series(sentences, dtype=pl.List(pl.String)).gather(which)
        return completed(pl.DataFrame({"case": cases, "sentence": said}).explode("sentence"))

    def differences(self, cases: Ints) -> pl.DataFrame:
        """Rows of `REASON_SCHEMA` on how these cases differ from their segments."""
        model, profiles = self.model, self.placement.profiles

        def gaps(some: Ints) -> Floats:
            points = profiles.points(profiles.of_case[some])
            return (points - model.partition.place(points)[1]) ** 2

        is_far = self.placement.distance[cases] > model.typical_distance
        is_far |= np.array(model.names)[self.placement.segment[cases]] == OUTLIERS
        return detector_reasons(
            cases, is_far, gaps, profiles.encoding, model.population, if_common=_IN_CONTEXT
        )

    def _sentences(self, judge: int, segment: int) -> list[str]:
        rates, name = self.rates[judge], self.model.names[segment]
        where = "Among the outliers" if name == OUTLIERS else f"In segment {name}"
        peer = "other training case" if len(self.rates) > 1 else "training case"
        return [
            f"{where}, with {counted(rates.findings[segment], 'finding')} among "
            f"{counted(rates.labelled[segment], peer)} "
            f"(all segments: {percent(rates.overall)}).",
            f"What marks the segment: {in_words(self.model.traits[segment])}.",
        ]
