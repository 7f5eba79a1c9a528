"""A trained model in the one scorer shape. It holds names and numbers, and no log."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask
from ...features.derived import measure_of
from ...features.encoding import Encoding
from ...features.feature import Feature
from ...features.timing import CaseMeasures
from ...log import EventLog
from ..population import Population
from ..reasons import feature_reasons, or_else
from .calibration import Calibration
from .describer import without_steps
from .panel import Panel, blend

_USUAL = "Nothing points to a finding: its score is no higher than the share of findings overall."
_DIFFUSE = "No single feature raised its score."
_EMBEDDED = "Its mix of steps resembles that of known findings."


@dataclass(frozen=True, eq=False, kw_only=True)
class Classifier:
    name: str  # one of `MODEL_TITLES`
    panel: Panel
    calibration: Calibration
    population: Population  # the yardstick of reasons, with the features in order
    base_rate: float  # the share of findings among the labelled cases
    left_out: dict[str, str]  # column -> why
    without_activities: tuple[str, ...] = ()

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.population.features

    def encode(self, log: EventLog) -> Encoding:
        """The log's cases as this model sees them."""
        return self.panel.describer.encode(
            CaseMeasures(without_steps(log, self.without_activities))
        )

    def score(self, log: EventLog) -> "ClassifierScores":
        encoding = self.encode(log)
        margins = blend(self.name, self.panel.margins(encoding, np.arange(log.n_cases)))
        return ClassifierScores(
            self,
            encoding,
            self.calibration.probabilities(margins),
            (Judge(self.panel, self.calibration, encoding),),
            np.zeros(log.n_cases, dtype=np.int8),
        )


@dataclass(frozen=True, eq=False)
class Judge:
    """A fit, with the log as it sees it."""

    panel: Panel
    calibration: Calibration
    encoding: Encoding


@dataclass(frozen=True, eq=False)
class ClassifierScores:
    model: Classifier
    encoding: Encoding
    values: Floats  # the probability of a finding
    judges: tuple[Judge, ...]
    judge_of: Ints  # for each case, the judge that scored it, which never saw its label

    def members(self, cases: Ints) -> Floats:
        votes = np.empty((len(cases), len(self.model.panel.learners)))
        for index, judge in enumerate(self.judges):
            rows = np.flatnonzero(self.judge_of[cases] == index)
            margins = judge.panel.margins(judge.encoding, cases[rows])
            votes[rows] = judge.calibration.probabilities(np.array([*margins.values()]).T)
        return votes

    def contributions(self, cases: Ints) -> Floats:
        """Cases by the model's features: what each added to the log-odds of a finding."""
        # The last column takes the features that a fold chose and the final model did not.
        total = np.zeros((len(cases), len(self.encoding.features) + 1))
        for index, (judge, places) in enumerate(zip(self.judges, self._places, strict=True)):
            if len(rows := np.flatnonzero(self.judge_of[cases] == index)):
                parts = judge.panel.contributions(self.model.name, judge.encoding, cases[rows])
                total[rows[:, None], places] = judge.calibration.slope * parts
        return total[:, :-1]

    def reason_kinds(self) -> dict[str, Mask]:
        return {}

    def reasons(self, cases: Ints) -> pl.DataFrame:
        raised = cases[self.values[cases] > self.model.base_rate]
        found = feature_reasons(raised, self._tellable, self.encoding, self.model.population)
        if self._embedded:
            is_embedded = pl.col("feature") == self.encoding.features[self._embedded[0]].name
            found = found.with_columns(
                sentence=pl.when(is_embedded).then(pl.lit(_EMBEDDED)).otherwise("sentence")
            )
        return or_else(or_else(found, raised, _DIFFUSE), cases, _USUAL)

    def _tellable(self, cases: Ints) -> Floats:
        """One dimension of an embedding tells a reader nothing, and neither does a blank."""
        parts = self.contributions(cases)
        if self._embedded:
            together = parts[:, self._embedded].sum(axis=1)
            parts[:, self._embedded] = 0
            parts[:, self._embedded[0]] = together
        parts[np.isnan([column[cases] for column in self.encoding.columns]).T] = 0
        for alike in self._alike:
            block = parts[:, alike]
            parts[:, alike] = block * (np.arange(len(alike)) == block.argmax(axis=1)[:, None])
        return parts

    @cached_property
    def _alike(self) -> list[list[int]]:
        """Features that say much the same. Only the strongest of each set becomes a reason."""
        sets: dict[tuple[str, ...], list[int]] = {}
        for index, feature in enumerate(self.encoding.features):
            if measure_of(feature) in ("waits", "elapsed", "duration"):
                sets.setdefault((), []).append(index)
            elif measure_of(feature) in ("wait", "wait_before"):
                sets.setdefault((feature.subject,), []).append(index)
        return list(sets.values())

    @cached_property
    def _embedded(self) -> list[int]:
        features = enumerate(self.encoding.features)
        return [index for index, feature in features if measure_of(feature) == "embedding"]

    @cached_property
    def _places(self) -> list[list[int]]:
        place = {feature: index for index, feature in enumerate(self.encoding.features)}
        return [[place.get(each, -1) for each in judge.encoding.features] for judge in self.judges]
