"""Li and others' ECOD: a case is unusual if it lies in the tails of its features.

The distributions are frozen at fitting. pyod's are not, so its scores change with the batch.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask
from ...features.encoding import Encoding, encode_with
from ...log import EventLog
from ...progress import Progress, unwatched
from ..population import Population, Spread
from ..reasons import detector_reasons
from ..scorer import Fit
from .watched import watched_features


def fit_ecod(log: EventLog, *, seed: int = 0, progress: Progress = unwatched) -> Fit:
    """Nothing here is random, so the seed changes nothing."""
    progress(0.05, "Describing each case")
    encoding = watched_features(log)
    model = Ecod(Population.of(encoding), typical_score=0)
    progress(0.6, "Scoring each case")
    values = EcodScores.of(model, encoding, is_fitted=True).values
    model = replace(model, typical_score=float(np.median(values)))
    return Fit(model, EcodScores(model, encoding, True, values))


@dataclass(frozen=True, eq=False)
class Ecod:
    population: Population
    typical_score: float

    def score(self, log: EventLog) -> "EcodScores":
        return EcodScores.of(self, encode_with(log, self.population.features), is_fitted=False)

    @cached_property
    def typical_tails(self) -> Floats:
        spreads = self.population.spreads
        return np.array([_tail(each, np.array([each.median]), True)[0] for each in spreads])


@dataclass(frozen=True, eq=False)
class EcodScores:
    model: Ecod
    encoding: Encoding
    is_fitted: bool  # whether the distributions already count these cases
    values: Floats

    @classmethod
    def of(cls, model: Ecod, encoding: Encoding, *, is_fitted: bool) -> "EcodScores":
        scores = cls(model, encoding, is_fitted, np.zeros(encoding.n_cases))
        for tail in scores._tails(slice(None)):
            scores.values[:] += tail
        scores.values[:] = scores.values.round(6)  # so that sums in another order tie
        return scores

    def members(self, cases: Ints) -> Floats:
        """Each feature's part of the score."""
        return np.array(list(self._tails(cases))).T

    def contributions(self, cases: Ints) -> Floats:
        """What each feature adds beyond what it adds for a typical case."""
        return self.members(cases) - self.model.typical_tails

    def reason_kinds(self) -> dict[str, Mask]:
        return {}

    def reasons(self, cases: Ints) -> pl.DataFrame:
        is_raised = self.values[cases] > self.model.typical_score
        population = self.model.population
        return detector_reasons(cases, is_raised, self.contributions, self.encoding, population)

    def _tails(self, cases: Ints | slice) -> Iterator[Floats]:
        for spread, column in zip(
            self.model.population.spreads, self.encoding.columns, strict=True
        ):
            if column.dtype.kind == "f":
                yield _tail(spread, column[cases], self.is_fitted)
            else:
                counts = column[cases]
                possible = np.arange(int(counts.max(initial=0)) + 1.0)
                yield _tail(spread, possible, self.is_fitted)[counts]


def _tail(spread: Spread, values: Floats, is_fitted: bool) -> Floats:
    """Minus the log of the share of cases as far out. A blank is read as the median.

    Every case counts once beside the others, whether it was fitted or is new.
    """
    values = np.where(np.isnan(values), spread.median, values)
    itself = 0 if is_fitted else 1
    peers = np.minimum(spread.at_least(values), spread.at_most(values)) + itself
    return np.asarray(np.log((spread.n_cases + itself) / np.maximum(peers, 1)))
