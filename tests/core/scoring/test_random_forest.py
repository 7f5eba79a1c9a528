import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from core.errors import InputError
from core.scoring.classifiers import random_forest
from core.scoring.ranking import rank_cases
from tests.builders import log_from

RANDOM = np.random.default_rng(0)
AMOUNTS, NOISE = RANDOM.uniform(0, 1000, 400).round(2), RANDOM.normal(size=400)
LARGE = (AMOUNTS > 800).astype(float)


@pytest.fixture(autouse=True)
def small_forests(monkeypatch):
    monkeypatch.setattr(random_forest, "TREES", 15)


def ranked(labels, **columns):
    table = {"case": np.arange(400).astype(str), "activity": ["Pay"] * 400, "fraud": labels}
    table |= columns or {"amount": AMOUNTS, "weight": NOISE}
    return rank_cases(log_from(table, label="fraud"), method="random-forest")


def test_it_learns_the_rule_names_it_and_scores_unlabelled_cases():
    ranking = ranked([None if n % 4 == 0 else label for n, label in enumerate(LARGE.tolist())])
    assert roc_auc_score(LARGE[::4], ranking.scores[::4]) > 0.98
    assert all(reasons.startswith("The amount is") for reasons in ranking.top(10)["reasons"])
    assert roc_auc_score(LARGE, ranking.apply_to(ranking.log).scores) > 0.98


def test_shuffled_labels_score_at_chance_though_the_trees_learn_them_by_heart():
    labels = np.random.default_rng(1).permutation(LARGE)
    ranking = ranked(labels)
    assert 0.4 < roc_auc_score(labels, ranking.scores) < 0.6
    assert roc_auc_score(labels, ranking.apply_to(ranking.log).scores) > 0.85


def test_contributions_add_up_to_the_score():
    scores = ranked(LARGE).scored
    starting_points = scores.values - scores.contributions(np.arange(400)).sum(axis=1)
    assert len(np.unique(starting_points.round(9))) <= random_forest.FOLDS
    np.testing.assert_allclose(starting_points, LARGE.mean(), atol=0.03)


def test_sampling_a_large_class_does_not_inflate_the_scores(monkeypatch):
    monkeypatch.setattr(random_forest, "MOST_OF_A_CLASS", 60)
    ranking = ranked(LARGE, coin=np.arange(400) % 2)
    assert ranking.scores.mean() == pytest.approx(LARGE.mean(), abs=0.04)


def test_cases_that_are_all_alike_teach_nothing():
    with pytest.raises(InputError, match="all cases are alike"):
        ranked(LARGE, weight=[1] * 400)
