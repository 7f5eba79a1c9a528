"""Isolation Forest: a case is unusual if few random splits set it apart from the others."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask
from ...features.encoding import Encoding, encode_cases, encode_with
from ...log import EventLog
from ...progress import Progress, unwatched
from ..population import Population
from ..reasons import feature_reasons, or_else
from ..scorer import Fit
from .isolation_trees import DEPTH, PATHS, Bytes, IsolationTrees, expected_depth

TREES = 100
SAMPLE_SIZE = 256

_USUAL = "Nothing stands out: its score is no higher than a typical case's."
_DIFFUSE = "No single feature sets it apart."


def fit_isolation_forest(log: EventLog, *, seed: int = 0, progress: Progress = unwatched) -> Fit:
    progress(0.05, "Describing each case")
    encoding = encode_cases(log)
    population = Population.of(encoding)
    progress(0.5, "Growing the forest")
    random = np.random.default_rng(seed)
    size = min(SAMPLE_SIZE, log.n_cases)
    drawn = np.concatenate([random.choice(log.n_cases, size, replace=False) for _ in range(TREES)])
    samples = encoding.matrix(drawn, blanks=population.medians)
    trees = IsolationTrees.grow(samples, TREES, random)
    progress(0.7, "Scoring each case")
    paths = trees.paths(encoding.columns, population.medians, log.n_cases)
    values = _scores(trees, paths)
    model = IsolationForest(population, trees, typical_score=float(np.median(values)))
    return Fit(model, IsolationScores(model, encoding, paths, values))


@dataclass(frozen=True, eq=False)
class IsolationForest:
    population: Population
    trees: IsolationTrees
    typical_score: float

    def score(self, log: EventLog) -> "IsolationScores":
        encoding = encode_with(log, self.population.features)
        paths = self.trees.paths(encoding.columns, self.population.medians, log.n_cases)
        return IsolationScores(self, encoding, paths, _scores(self.trees, paths))

    @cached_property
    def credit(self) -> Floats:
        """Each path of each tree by features: the steps that the feature saved on that path."""
        feature, saved = self.trees.savings
        feature, saved = feature.reshape(-1, DEPTH), saved.reshape(-1, DEPTH)
        credit = np.zeros((len(saved), len(self.population.features)), dtype=np.float32)
        np.add.at(credit, (np.arange(len(saved))[:, None], feature), saved.astype(np.float32))
        return credit


@dataclass(frozen=True, eq=False)
class IsolationScores:
    model: IsolationForest
    encoding: Encoding
    paths: Bytes
    values: Floats

    def members(self, cases: Ints) -> Floats:
        """How many steps sooner than average each tree isolates each case."""
        saved = self.model.trees.savings[1].sum(axis=2)
        return np.take_along_axis(saved, self.paths[:, cases], axis=1).T

    def contributions(self, cases: Ints) -> Floats:
        """Cases by features. A row has the same sum as the case's row of `members`."""
        from scipy.sparse import csr_array

        n_trees = len(self.paths)
        leaves = (self.paths[:, cases].T + PATHS * np.arange(n_trees, dtype=np.int32)).ravel()
        starts = np.arange(0, len(leaves) + 1, n_trees, dtype=np.int32)
        reached = csr_array(
            (np.ones(len(leaves), dtype=np.float32), leaves, starts),
            shape=(len(cases), n_trees * PATHS),
        )
        return np.asarray(reached @ self.model.credit)

    def reason_kinds(self) -> dict[str, Mask]:
        return {}

    def reasons(self, cases: Ints) -> pl.DataFrame:
        raised = cases[self.values[cases] > self.model.typical_score]
        found = feature_reasons(raised, self.contributions, self.encoding, self.model.population)
        return or_else(or_else(found, raised, _DIFFUSE), cases, _USUAL)


def _scores(trees: IsolationTrees, paths: Bytes) -> Floats:
    """From 0 to 1; 0.5 for a case that takes as many splits to isolate as chance would."""
    saved = np.zeros(paths.shape[1])
    for saved_on_path, path in zip(trees.savings[1].sum(axis=2), paths, strict=True):
        saved += saved_on_path.take(path)
    average = max(float(expected_depth(trees.size[0, 1])), 1)
    return np.asarray(2 ** (saved / len(paths) / average - 1))
