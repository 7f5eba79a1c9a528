"""A random forest on the log's labels. No case is scored by trees that saw its own label."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.ensemble import RandomForestClassifier

from ...arrays import Floats, Ints, Mask
from ...errors import InputError
from ...features.encoding import Encoding, encode_cases, encode_with
from ...features.labels import labels_to_learn_from
from ...log import EventLog
from ...progress import Progress, unwatched
from ..population import Population
from ..reasons import feature_reasons, or_else
from ..scorer import Fit

FOLDS = 5
TREES = 100  # in each fold
MOST_OF_A_CLASS = 20_000  # cases that one fold learns from

_CASES_AT_ONCE = 20_000
_USUAL = "Nothing points to a finding: its score is no higher than the share of findings overall."
_DIFFUSE = "No single feature raised its score."


def fit_random_forest(log: EventLog, *, seed: int = 0, progress: Progress = unwatched) -> Fit:
    labels = labels_to_learn_from(log)
    progress(0.02, "Describing each case")
    encoding = encode_cases(log)
    if not encoding.features:
        raise InputError(
            "Apart from their labels all cases are alike, so there is nothing to learn from. "
            "Load a log with more columns."
        )
    population = Population.of(encoding)
    random = np.random.default_rng(seed)
    # Dealing the cases out class by class gives each fold its share of findings.
    shuffled = random.permutation(log.n_cases)
    fold_of = np.empty(log.n_cases, dtype=np.int64)
    fold_of[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(log.n_cases) % FOLDS
    forests = []
    for fold in range(FOLDS):
        progress(0.1 + 0.8 * fold / FOLDS, f"Learning from the labels: part {fold + 1} of {FOLDS}")
        known = np.where(fold_of == fold, np.nan, labels)
        forests.append(_Forest.learn(encoding, population, known, random))
    progress(0.9, "Scoring each case")
    model = RandomForest(population, tuple(forests), base_rate=float(np.nanmean(labels)))
    return Fit(model, ForestScores.of(model, encoding, fold_of))


@dataclass(frozen=True, eq=False)
class _Forest:
    classifier: Any
    odds_factor: float  # undoes the sampling of the classes

    @classmethod
    def learn(
        cls, encoding: Encoding, population: Population, labels: Floats, random: np.random.Generator
    ) -> "_Forest":
        no, yes = (np.flatnonzero(labels == label) for label in (0, 1))
        some_no, some_yes = (random.permutation(cases)[:MOST_OF_A_CLASS] for cases in (no, yes))
        cases = np.concatenate([some_no, some_yes])
        classifier = RandomForestClassifier(
            TREES, min_samples_leaf=3, n_jobs=-1, random_state=int(random.integers(2**31))
        ).fit(_matrix(encoding, population, cases), labels[cases])
        return cls(classifier, len(yes) / len(some_yes) * len(some_no) / len(no))

    @cached_property
    def rates(self) -> list[Floats]:
        """For each tree, the share of findings at each node."""
        shares = (tree.tree_.value[:, 0, 1] for tree in self.classifier.estimators_)
        odds = self.odds_factor
        return [share * odds / (share * odds + 1 - share) for share in shares]

    def votes(self, matrix: Floats) -> Floats:
        trees = zip(self.classifier.estimators_, self.rates, strict=True)
        return np.array([rates[tree.tree_.apply(matrix)] for tree, rates in trees]).T

    def contributions(self, matrix: Floats) -> Floats:
        """Each split's change to the share of findings goes to the feature that it split on."""
        trees = zip(self.classifier.estimators_, self._changes, strict=True)
        total = np.zeros(matrix.shape)
        for tree, changes in trees:
            total += (tree.tree_.decision_path(matrix) @ changes).toarray()
        return total / TREES

    @cached_property
    def _changes(self) -> list[Any]:
        changes = []
        for estimator, rates in zip(self.classifier.estimators_, self.rates, strict=True):
            tree = estimator.tree_
            splits = np.flatnonzero(tree.children_left >= 0)
            child = np.concatenate([tree.children_left[splits], tree.children_right[splits]])
            parent = np.tile(splits, 2)
            cells = rates[child] - rates[parent], (child, tree.feature[parent])
            changes.append(csr_array(cells, shape=(tree.node_count, tree.n_features)))
        return changes


@dataclass(frozen=True, eq=False)
class RandomForest:
    population: Population
    forests: tuple[_Forest, ...]  # one a fold; new cases get their average
    base_rate: float

    def score(self, log: EventLog) -> "ForestScores":
        return ForestScores.of(self, encode_with(log, self.population.features), None)


@dataclass(frozen=True, eq=False)
class ForestScores:
    model: RandomForest
    encoding: Encoding
    fold_of: Ints | None  # the forest that did not see each case; None where none saw any
    values: Floats

    @classmethod
    def of(cls, model: RandomForest, encoding: Encoding, fold_of: Ints | None) -> "ForestScores":
        scores = cls(model, encoding, fold_of, np.empty(encoding.n_cases))
        for start in range(0, encoding.n_cases, _CASES_AT_ONCE):
            cases = np.arange(start, min(start + _CASES_AT_ONCE, encoding.n_cases))
            scores.values[cases] = scores.members(cases).mean(axis=1)
        return scores

    def members(self, cases: Ints) -> Floats:
        votes = np.zeros((len(cases), TREES))
        for forest, rows, matrix, weight in self._judges(cases):
            votes[rows] += weight * forest.votes(matrix)
        return votes

    def contributions(self, cases: Ints) -> Floats:
        """Cases by features. A row adds up to the score less the forest's starting point."""
        total = np.zeros((len(cases), len(self.encoding.features)))
        for forest, rows, matrix, weight in self._judges(cases):
            total[rows] += weight * forest.contributions(matrix)
        return total

    def reason_kinds(self) -> dict[str, Mask]:
        return {}

    def reasons(self, cases: Ints) -> pl.DataFrame:
        raised = cases[self.values[cases] > self.model.base_rate]
        found = feature_reasons(raised, self.contributions, self.encoding, self.model.population)
        return or_else(or_else(found, raised, _DIFFUSE), cases, _USUAL)

    def _judges(self, cases: Ints) -> Iterator[tuple[_Forest, Ints, Floats, float]]:
        """Each forest with the rows of `cases` that it may score, their features and its weight."""
        matrix = _matrix(self.encoding, self.model.population, cases)
        for fold, forest in enumerate(self.model.forests):
            if self.fold_of is None:
                yield forest, np.arange(len(cases)), matrix, 1 / FOLDS
            elif len(rows := np.flatnonzero(self.fold_of[cases] == fold)):
                yield forest, rows, matrix[rows], 1


def _matrix(encoding: Encoding, population: Population, cases: Ints) -> Floats:
    largest = float(np.finfo(np.float32).max)  # scikit-learn's trees work in single precision
    matrix = encoding.matrix(cases, blanks=population.medians).clip(-largest, largest)
    return np.ascontiguousarray(matrix, dtype=np.float32)
