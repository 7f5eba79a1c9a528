"""Learners that are kept as their weights: three linear ones and a small neural network."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from ...arrays import Floats
from .inputs import Inputs

_HIDDEN_UNITS = 32
_CASES_SHOWN = 100_000  # to the network, over all its passes


@dataclass(frozen=True, eq=False)
class Linear:
    weights: Floats
    intercept: float
    on_flags: bool = False  # reads only whether each feature is above its mean

    def margins(self, inputs: Inputs) -> Floats:
        return np.asarray(self.contributions(inputs).sum(axis=1) + self.intercept)

    def contributions(self, inputs: Inputs) -> Floats:
        return (inputs.scaled > 0 if self.on_flags else inputs.bounded) * self.weights


def logistic_regression(inputs: Inputs, labels: Floats, seed: int) -> Linear:
    model = LogisticRegression(C=_leeway(inputs), max_iter=100)
    model.fit(inputs.bounded, labels)
    return Linear(model.coef_[0], float(model.intercept_[0]))


def support_vector_machine(inputs: Inputs, labels: Floats, seed: int) -> Linear:
    model = LinearSVC(C=_leeway(inputs) / 10, dual=False, tol=1e-2, intercept_scaling=10)
    model.fit(inputs.bounded, labels)
    return Linear(model.coef_[0], float(model.intercept_[0]))


def naive_bayes(inputs: Inputs, labels: Floats, seed: int) -> Linear:
    model = BernoulliNB(binarize=0).fit(inputs.scaled, labels)
    above = np.diff(model.feature_log_prob_, axis=0)[0]
    below = np.diff(np.log1p(-np.exp(model.feature_log_prob_)), axis=0)[0]
    return Linear(above - below, float(np.diff(model.class_log_prior_)[0] + below.sum()), True)


@dataclass(frozen=True, eq=False)
class Network:
    first: Floats  # features by hidden units
    biases: Floats
    second: Floats  # one a hidden unit
    intercept: float

    @classmethod
    def learn(cls, inputs: Inputs, labels: Floats, seed: int) -> "Network":
        model = MLPClassifier(
            (_HIDDEN_UNITS,),
            alpha=1,
            learning_rate_init=0.003,
            max_iter=min(max(_CASES_SHOWN // len(labels), 5), 60),
            random_state=seed,
        ).fit(inputs.bounded, labels)
        (first, second), (biases, intercept) = model.coefs_, model.intercepts_
        return cls(first, biases, second[:, 0], float(intercept[0]))

    def margins(self, inputs: Inputs) -> Floats:
        hidden = np.maximum(inputs.bounded @ self.first + self.biases, 0)
        return np.asarray(hidden @ self.second + self.intercept)

    def contributions(self, inputs: Inputs) -> Floats:
        """Each unit's change from the mean case is shared among the features that moved it."""
        moved = inputs.bounded @ self.first
        change = np.maximum(moved + self.biases, 0) - np.maximum(self.biases, 0)
        passed = np.divide(change, moved, out=np.zeros_like(moved), where=moved != 0)
        return np.asarray(inputs.bounded * ((passed * self.second) @ self.first.T))


def _leeway(inputs: Inputs) -> float:
    """The more features, the harder their weights are held to zero."""
    return float(4 / inputs.raw.shape[1])
