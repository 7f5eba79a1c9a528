import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import IsolationForest

from core.features.encoding import encode_cases
from core.scoring.detectors.isolation_trees import DEPTH, LEAF, IsolationTrees, expected_depth
from core.scoring.ranking import rank_cases
from tests.builders import log_from


def table_of(count, seed):
    random = np.random.default_rng(seed)
    columns = random.lognormal(size=count), random.normal(size=count), random.poisson(2, count)
    return log_from(
        {"case": np.arange(count).astype(str), "activity": ["Pay"] * count}
        | dict(zip(("amount", "weight", "items"), columns, strict=True))
    )


@pytest.fixture(scope="module")
def ranking():
    return rank_cases(table_of(256, seed=1), method="isolation-forest")


def test_scores_agree_with_scikit_learn(ranking):
    matrix = np.column_stack(encode_cases(ranking.log).columns)
    theirs = -IsolationForest(n_estimators=200, random_state=0).fit(matrix).score_samples(matrix)
    ours = ranking.scores
    assert np.corrcoef(ours, theirs)[0, 1] > 0.97
    assert np.abs(ours - theirs).mean() < 0.015


@settings(max_examples=25)
@given(st.integers(1, 256), st.integers(0, 1000))
def test_paths_equal_a_walk_down_each_tree(count, seed):
    random = np.random.default_rng(seed)
    columns = [random.poisson(1, count).astype(np.uint8), random.normal(size=count)]
    columns[1][::5] = np.nan
    matrix = np.nan_to_num(np.column_stack(columns), nan=0.25)
    trees = IsolationTrees.grow(matrix, np.tile(np.arange(count), (2, 1)), random)
    paths = trees.paths(columns, np.array([0, 0.25]), count)
    assert np.array_equal(paths, trees.walk(matrix))
    for tree in range(2):
        visits = np.zeros_like(trees.size[tree])
        for row, path in zip(matrix, paths[tree].tolist(), strict=True):
            node, depth = 1, 0
            visits[node] += 1
            while (feature := trees.feature[tree, node]) != LEAF:
                node, depth = 2 * node + int(row[feature] > trees.threshold[tree, node]), depth + 1
                visits[node] += 1
            assert path == (node << (DEPTH - depth)) - 2**DEPTH
            average, left = expected_depth(trees.size[tree, [1, node]])
            assert np.isclose(trees.saved_on_path[tree, path], average - depth - left)
        assert visits.tolist() == trees.size[tree].tolist()


def test_many_cases_at_once_score_as_few_do(ranking, monkeypatch):
    monkeypatch.setattr("core.scoring.detectors.isolation_forest._FEW_CASES", 0)
    assert ranking.apply_to(ranking.log).scores.tolist() == ranking.scores.tolist()


def test_features_and_members_each_add_up_to_the_score(ranking):
    scores, cases = ranking.scored, np.arange(256)
    assert 0 < scores.is_judged_again.mean() < 1
    members = scores.members(cases)
    np.testing.assert_allclose(scores.contributions(cases).sum(1), members.sum(1), atol=0.01)
    average = expected_depth(np.array(256))
    np.testing.assert_allclose(2 ** -((average - members.mean(1)) / average), scores.values)
