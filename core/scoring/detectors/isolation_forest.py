"""Isolation Forest: a case is unusual if few random splits set it apart from the others.

One grove of trees scores every case. That leaves the order near the top to chance, so the cases
that it scores highest are judged again by many groves.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask
from ...features.encoding import Encoding, encode_cases, encode_with
from ...log import EventLog
from ...progress import Progress, unwatched
from ...side_by_side import side_by_side
from ..population import Population
from ..reasons import detector_reasons
from ..scorer import Fit
from .isolation_trees import DEPTH, PATHS, Bytes, IsolationTrees, expected_depth

TREES = 100  # in a grove
SAMPLE_SIZE = 256
JUDGED_AGAIN = (100, 400)  # between these, one case in twenty; equal cases count once

_MOST_JUDGED_AGAIN = 1_500  # with the equal ones
_CASES_AT_ONCE = 2**16
_FEW_CASES = 2_000


def fit_isolation_forest(log: EventLog, *, seed: int = 0, progress: Progress = unwatched) -> Fit:
    progress(0.05, "Describing each case")
    encoding = encode_cases(log)
    population = Population.of(encoding)
    randoms = np.random.default_rng(seed).spawn(_grove_count(log))
    jobs = [partial(_grove, encoding, population.medians, random) for random in randoms]
    groves = tuple(
        side_by_side(jobs, lambda done: progress(0.4 + 0.3 * done, "Growing the forest"))
    )
    progress(0.7, "Scoring each case")
    paths, first = _first_look(groves[0], encoding, population)
    model = IsolationForest(population, groves, _bar(first), typical_score=0)
    scores = IsolationScores.of(model, encoding, paths, first)
    model = replace(model, typical_score=float(np.median(scores.values)))
    return Fit(model, replace(scores, model=model))


@dataclass(frozen=True, eq=False)
class IsolationForest:
    population: Population
    groves: tuple[IsolationTrees, ...]
    bar: float  # a case that the first grove scores above this is judged by all
    typical_score: float

    def score(self, log: EventLog) -> "IsolationScores":
        encoding = encode_with(log, self.population.features)
        return IsolationScores.of(
            self, encoding, *_first_look(self.groves[0], encoding, self.population)
        )

    @cached_property
    def credit(self) -> Floats:
        """Each path of the first grove by features: the steps that the feature saved on it."""
        feature, saved = self.groves[0].savings()
        feature, saved = feature.reshape(-1, DEPTH), saved.reshape(-1, DEPTH)
        credit = np.zeros((len(saved), len(self.population.features)), dtype=np.float32)
        np.add.at(credit, (np.arange(len(saved))[:, None], feature), saved.astype(np.float32))
        return credit


@dataclass(frozen=True, eq=False)
class IsolationScores:
    model: IsolationForest
    encoding: Encoding
    paths: Bytes  # in the first grove
    is_judged_again: Mask
    values: Floats

    @classmethod
    def of(
        cls, model: IsolationForest, encoding: Encoding, paths: Bytes, first: Floats
    ) -> "IsolationScores":
        scores = cls(model, encoding, paths, first > model.bar, first.copy())
        again = np.flatnonzero(scores.is_judged_again)
        for batch in np.split(again, range(_CASES_AT_ONCE, len(again), _CASES_AT_ONCE)):
            scores.values[batch] = _score(
                model.groves[0], np.cumsum(scores.members(batch), axis=1)[:, -1]
            )
        return scores

    def members(self, cases: Ints) -> Floats:
        """How many steps sooner than average each tree isolates each case.

        For a case that was judged again, a member is the mean of one tree from each grove.
        """
        saved = np.take_along_axis(self.model.groves[0].saved_on_path, self.paths[:, cases], axis=1)
        again = self.is_judged_again[cases]
        saved[:, again] = sum(
            np.take_along_axis(grove.saved_on_path, paths, axis=1) / len(self.model.groves)
            for grove, paths in self._walks(cases[again])
        )
        return saved.T

    def contributions(self, cases: Ints) -> Floats:
        """Cases by features. A row has the same sum as the case's row of `members`."""
        from scipy.sparse import csr_array

        leaves = (self.paths[:, cases].T + PATHS * np.arange(TREES, dtype=np.int32)).ravel()
        starts = np.arange(0, len(leaves) + 1, TREES, dtype=np.int32)
        reached = csr_array(
            (np.ones(len(leaves), dtype=np.float32), leaves, starts),
            shape=(len(cases), TREES * PATHS),
        )
        contributions = np.asarray(reached @ self.model.credit)
        again = self.is_judged_again[cases]
        contributions[again] = self._credit_from_all_groves(cases[again])
        return contributions

    def reason_kinds(self) -> dict[str, Mask]:
        return {}

    def reasons(self, cases: Ints) -> pl.DataFrame:
        is_raised = self.values[cases] > self.model.typical_score
        population = self.model.population
        return detector_reasons(cases, is_raised, self.contributions, self.encoding, population)

    def _credit_from_all_groves(self, cases: Ints) -> Floats:
        credit = np.zeros((len(cases), len(self.encoding.features)))
        row_starts = np.arange(len(cases))[:, None] * credit.shape[1]
        for grove, paths in self._walks(cases):
            feature, saved = grove.savings(paths)
            credit.ravel()[:] += np.bincount(
                (feature + row_starts).ravel(), saved.ravel(), minlength=credit.size
            )
        return credit / len(self.model.groves)

    def _walks(self, cases: Ints) -> Iterator[tuple[IsolationTrees, Bytes]]:
        groves, blanks = self.model.groves, self.model.population.medians
        if len(cases) > _FEW_CASES:
            columns = [column[cases] for column in self.encoding.columns]
            yield from ((grove, grove.paths(columns, blanks, len(cases))) for grove in groves)
        elif len(cases):
            matrix = self.encoding.matrix(cases, blanks=blanks)
            yield from ((grove, grove.walk(matrix)) for grove in groves)


def _grove_count(log: EventLog) -> int:
    """Few cases lie far enough apart for fewer trees, and with very many the time is needed."""
    return 10 if log.n_cases <= SAMPLE_SIZE else 60 if log.n_cases <= 50_000 else 20


def _grove(encoding: Encoding, blanks: Floats, random: np.random.Generator) -> IsolationTrees:
    size = min(SAMPLE_SIZE, encoding.n_cases)
    drawn = np.array([random.choice(encoding.n_cases, size, replace=False) for _ in range(TREES)])
    cases, samples = np.unique(drawn, return_inverse=True)
    return IsolationTrees.grow(encoding.matrix(cases, blanks=blanks), samples, random)


def _first_look(
    grove: IsolationTrees, encoding: Encoding, population: Population
) -> tuple[Bytes, Floats]:
    paths = grove.paths(encoding.columns, population.medians, encoding.n_cases)
    saved = np.zeros(encoding.n_cases)
    for saved_on_path, path in zip(grove.saved_on_path, paths, strict=True):
        saved += saved_on_path.take(path)
    return paths, _score(grove, saved)


def _bar(first: Floats) -> float:
    distinct = int(np.clip(len(first) // 20, *JUDGED_AGAIN))
    ladders = (np.unique(first), distinct), (np.sort(first), _MOST_JUDGED_AGAIN)
    return max(float(scores[-above - 1]) if len(scores) > above else 0 for scores, above in ladders)


def _score(grove: IsolationTrees, saved: Floats) -> Floats:
    """From 0 to 1; 0.5 for a case that takes as many splits to isolate as chance would."""
    average = max(float(expected_depth(grove.size[0, 1])), 1)
    return np.asarray(2 ** (saved / TREES / average - 1))
