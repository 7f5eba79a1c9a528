"""The random forest and XGBoost. Each split's change to a score goes to the feature split on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit
from sklearn.ensemble import RandomForestClassifier

from ...arrays import Floats
from .inputs import Inputs

TREES = 100
ROUNDS = 200

_MOST_CASES_A_TREE = 4000
_NEVER_CERTAIN = 0.005


@dataclass(frozen=True, eq=False)
class Forest:
    classifier: Any

    @classmethod
    def learn(cls, inputs: Inputs, labels: Floats, seed: int) -> "Forest":
        forest = RandomForestClassifier(
            TREES,
            min_samples_leaf=3 if len(labels) >= 100 else 1,
            max_samples=min(len(labels), _MOST_CASES_A_TREE),
            random_state=seed,
        )
        return cls(forest.fit(inputs.scaled, labels))

    def margins(self, inputs: Inputs) -> Floats:
        shares = [tree.value[tree.apply(inputs.scaled), 0, 1] for tree in self._trees]
        return _log_odds(np.mean(shares, axis=0))

    def contributions(self, inputs: Inputs) -> Floats:
        total = np.zeros(inputs.raw.shape)
        for tree, changes in zip(self._trees, self._changes, strict=True):
            total += (tree.decision_path(inputs.scaled) @ changes).toarray()
        total /= len(self._trees)
        # From shares of findings to log-odds, in proportion.
        start = np.mean([tree.value[0, 0, 1] for tree in self._trees])
        moved = total.sum(axis=1)
        moved[np.abs(moved) < 1e-9] = 1e-9
        return np.asarray(total * ((_log_odds(start + moved) - _log_odds(start)) / moved)[:, None])

    @cached_property
    def _trees(self) -> list[Any]:
        return [estimator.tree_ for estimator in self.classifier.estimators_]

    @cached_property
    def _changes(self) -> list[Any]:
        changes = []
        for tree in self._trees:
            shares, splits = tree.value[:, 0, 1], np.flatnonzero(tree.children_left >= 0)
            child = np.concatenate([tree.children_left[splits], tree.children_right[splits]])
            parent = np.tile(splits, 2)
            cells = shares[child] - shares[parent], (child, tree.feature[parent])
            changes.append(csr_array(cells, shape=(tree.node_count, tree.n_features)))
        return changes


@dataclass(frozen=True, eq=False)
class Boosted:
    booster: Any

    @classmethod
    def learn(
        cls, inputs: Inputs, labels: Floats, seed: int, weights: Floats | None = None
    ) -> "Boosted":
        import xgboost

        settings = {
            "objective": "binary:logistic",
            "max_depth": 4 if weights is None else 3,  # weighted, a few cases fill a leaf
            "eta": 0.06,
            "subsample": 0.8,
            "colsample_bytree": min(max(0.25, 20 / inputs.raw.shape[1]), 1),
            "reg_lambda": 5,
            "min_child_weight": min(1, len(labels) / 200),
            "max_bin": 64,
            "nthread": 1,  # the folds run side by side
            "seed": seed,
        }
        rounds = ROUNDS if weights is None else ROUNDS * 3 // 4
        cases = xgboost.DMatrix(inputs.raw, labels, weight=weights, nthread=1)
        return cls(xgboost.train(settings, cases, rounds).reset())

    def margins(self, inputs: Inputs) -> Floats:
        return np.asarray(self.booster.inplace_predict(inputs.raw, predict_type="margin"), float)

    def contributions(self, inputs: Inputs) -> Floats:
        import xgboost

        cases = xgboost.DMatrix(inputs.raw, nthread=1)
        parts = self.booster.predict(cases, pred_contribs=True, approx_contribs=True)
        return np.asarray(parts[:, :-1], float)


def _log_odds(shares: Any) -> Floats:
    return np.asarray(logit((shares + _NEVER_CERTAIN) / (1 + 2 * _NEVER_CERTAIN)))
