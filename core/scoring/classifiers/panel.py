"""One fit: features, scaling and learners, all learned from the same training cases alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...arrays import Floats, Ints, Mask, marked
from ...errors import InputError
from ...features.encoding import Encoding
from ...features.timing import CaseMeasures
from .class_sample import class_sample
from .describer import Describer, matrix_of
from .inputs import Inputs, Learner, Scaler
from .recency import recency_weights
from .recipes import DEFAULT_RECIPE, RECENT, members_of
from .trees import Boosted, Forest
from .weighted_sums import Network, logistic_regression, naive_bayes, support_vector_machine

MOST_OF_A_CLASS = 20_000  # cases that one fit learns from

_CASES_AT_ONCE = 10_000
_LEARNERS: dict[str, Callable[[Inputs, Floats, int], Learner]] = {
    "xgboost": Boosted.learn,
    "random-forest": Forest.learn,
    "logistic-regression": logistic_regression,
    "svm": support_vector_machine,
    "naive-bayes": naive_bayes,
    "neural-network": Network.learn,
}


@dataclass(frozen=True, kw_only=True)
class Plan:
    models: tuple[str, ...]
    recipe: str = DEFAULT_RECIPE
    equal_classes: bool = False  # learn from equal numbers of each class
    most_features: int | None = None
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Panel:
    describer: Describer
    scaler: Scaler
    learners: dict[str, Learner]

    @classmethod
    def learn(cls, measures: CaseMeasures, labels: Floats, cases: Ints, plan: Plan) -> "Panel":
        """Nothing is read from any case of the log but `cases`, which all have a label."""
        log, random = measures.log, np.random.default_rng(plan.seed)
        drawn = class_sample(labels[cases], random, most=MOST_OF_A_CLASS, equal=plan.equal_classes)
        sample = np.sort(cases[drawn])
        sampled = log.keep_cases(marked(sample, log.n_cases))
        if plan.recipe == DEFAULT_RECIPE:
            known = (
                sampled if len(sample) == len(cases) else log.keep_cases(marked(cases, log.n_cases))
            )
            describer = Describer.of_default(sampled, known)
        else:
            describer = Describer.of_paper(sampled, seed=plan.seed)
        matrix = matrix_of(describer.encode(measures), sample).reshape(len(sample), -1)
        answers, seed = labels[sample], int(random.integers(2**31))
        is_time = np.array([feature.unit == "seconds" for feature in describer.features])
        kept = _varying(matrix)
        inputs = _inputs(matrix, is_time, kept)
        if plan.most_features and kept.sum() > plan.most_features:
            kept[np.flatnonzero(kept)] = _strongest(inputs, answers, seed, plan.most_features)
            inputs = _inputs(matrix, is_time, kept)
        names = dict.fromkeys(member for model in plan.models for member in members_of(model))
        weights = recency_weights(log.case_starts[sample], answers)
        ways = _LEARNERS | {RECENT: partial(Boosted.learn, weights=weights)}
        learners = {name: ways[name](inputs, answers, seed) for name in names}
        return cls(describer.only(kept), inputs.scaler, learners)

    def only(self, model: str) -> "Panel":
        return replace(self, learners={name: self.learners[name] for name in members_of(model)})

    def margins(self, encoding: Encoding, cases: Ints) -> dict[str, Floats]:
        parts: dict[str, list[Floats]] = {name: [np.empty(0)] for name in self.learners}
        for inputs in self._batches(encoding, cases):
            for name, learner in self.learners.items():
                parts[name].append(learner.margins(inputs))
        return {name: np.concatenate(found) for name, found in parts.items()}

    def contributions(self, model: str, encoding: Encoding, cases: Ints) -> Floats:
        """Cases by features."""
        inputs = Inputs(matrix_of(encoding, cases), self.scaler)
        parts = {name: self.learners[name].contributions(inputs) for name in members_of(model)}
        return blend(model, parts)

    def _batches(self, encoding: Encoding, cases: Ints) -> Iterator[Inputs]:
        for start in range(0, len(cases), _CASES_AT_ONCE):
            yield Inputs(matrix_of(encoding, cases[start : start + _CASES_AT_ONCE]), self.scaler)


def blend(model: str, by_learner: dict[str, Floats]) -> Floats:
    return np.asarray(np.mean([by_learner[name] for name in members_of(model)], axis=0))


class NothingToLearnError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "Apart from their labels and the columns left out, all cases are alike, so there is "
            "nothing to learn from. Load a log with more columns, or label more cases."
        )


def _inputs(matrix: Floats, is_time: Mask, kept: Mask) -> Inputs:
    matrix = np.ascontiguousarray(matrix[:, kept])
    return Inputs(matrix, Scaler.learn(matrix, is_time[kept]))


def _varying(matrix: Floats) -> Mask:
    varies = np.asarray(np.fmin.reduce(matrix) < np.fmax.reduce(matrix))
    if not varies.any():
        raise NothingToLearnError
    return varies


def _strongest(inputs: Inputs, labels: Floats, seed: int, most: int) -> Mask:
    strength = np.abs(Boosted.learn(inputs, labels, seed).contributions(inputs)).mean(0)
    return marked(np.argsort(-strength, kind="stable")[:most], len(strength))
