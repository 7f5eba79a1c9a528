from dataclasses import fields, is_dataclass

import numpy as np
import pytest
from sklearn.neighbors import LocalOutlierFactor
from sklearn.svm import OneClassSVM

from core import LacksActivity, rank_cases
from core.scoring.detectors.distances import neighbours
from core.scoring.detectors.distances.clusters import Clustering
from core.scoring.detectors.distances.neighbours import LocalDensity, Neighbours
from core.scoring.detectors.distances.one_class_svm import Boundary
from core.scoring.detectors.distances.sample import ABSENT, Sample
from tests.builders import log_from, log_of

METHODS = ["isolation-forest", "ecod", "knn", "lof", "cluster", "ocsvm"]
RANDOM = np.random.default_rng(0)
POINTS, NEW = RANDOM.normal(size=(200, 4)) * 3, RANDOM.normal(size=(30, 4)) * 5
OWN, NOT_OWN = np.arange(200), np.full(30, ABSENT)


def sample_of(points, counts=None):
    counts = np.ones(len(points), dtype=int) if counts is None else counts
    return Sample(points, counts, counts.astype(float))


def table_of(matrix):
    ids = {"case": np.arange(len(matrix)).astype(str), "activity": ["Pay"] * len(matrix)}
    return log_from(ids | dict(zip(("amount", "weight", "height", "depth"), matrix.T, strict=True)))


@pytest.fixture(autouse=True)
def no_compiling(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # pyod would compile for seconds


@pytest.fixture(scope="module")
def log():
    return log_of(*["abc"] * 60, *["abbc"] * 39, "abcccc")


def test_ecod_equals_pyod_on_the_fitted_cases_and_on_one_new_case_at_a_time():
    from pyod.models.ecod import ECOD

    theirs, ours = ECOD().fit(POINTS), rank_cases(table_of(POINTS), method="ecod")
    np.testing.assert_allclose(ours.scores, theirs.decision_scores_, atol=1e-5)
    alone = [theirs.decision_function(row[None])[0] for row in NEW]
    np.testing.assert_allclose(ours.apply_to(table_of(NEW)).scores, alone, atol=1e-5)


def test_nearest_neighbours_equal_pyod_with_duplicates():
    from pyod.models.knn import KNN

    counts = OWN % 3 + 1
    theirs = KNN(n_neighbors=20, method="mean").fit(POINTS.repeat(counts, axis=0))
    ours = Neighbours.learn(sample_of(POINTS, counts), RANDOM)
    np.testing.assert_allclose(ours.scores(POINTS, OWN).repeat(counts), theirs.decision_scores_)
    np.testing.assert_allclose(ours.scores(NEW, NOT_OWN), theirs.decision_function(NEW))
    np.testing.assert_allclose(ours.gaps(NEW, NOT_OWN).sum(axis=1), ours.scores(NEW, NOT_OWN))


def test_the_local_outlier_factor_equals_scikit_learn():
    theirs = LocalOutlierFactor(20, novelty=True).fit(POINTS)
    ours = LocalDensity.learn(sample_of(POINTS), RANDOM)
    np.testing.assert_allclose(ours.scores(POINTS, OWN), -theirs.negative_outlier_factor_)
    np.testing.assert_allclose(ours.scores(NEW, NOT_OWN), -theirs.score_samples(NEW))


def test_duplicates_keep_the_local_outlier_factor_finite():
    points = np.array([[0.0], [0.01], [3.0]])
    ours = LocalDensity.learn(sample_of(points, np.array([500, 1, 1])), RANDOM)
    assert ours.scores(points, np.arange(3)).round(1).tolist() == [1, 1, 6]


def test_the_svm_follows_scikit_learn_and_leaves_a_case_out_of_its_own_score():
    ours = Boundary.learn(sample_of(POINTS), RANDOM)
    theirs = OneClassSVM(nu=0.5, gamma=ours.gamma).fit(POINTS)
    np.testing.assert_allclose(np.exp(-ours.scores(NEW, NOT_OWN)) * 100, theirs.score_samples(NEW))
    support, alpha = theirs.support_, theirs.dual_coef_[0]
    others = (theirs.score_samples(POINTS[support]) - alpha) / (100 - alpha)
    np.testing.assert_allclose(np.exp(-ours.scores(POINTS[support], support)), others)


def test_a_centre_is_taken_without_the_case_and_a_small_cluster_is_none(monkeypatch):
    monkeypatch.setattr("core.scoring.detectors.distances.clusters.CLUSTERS", 2)
    points = np.array([[0.0], [1], [2], [3], [4], [100], [101]])
    offsets = Clustering.of(sample_of(points), seed=0).offsets(points, np.arange(7))
    assert offsets.ravel().tolist() == [-2.5, -1.25, 0, 1.25, 2.5, 98, 99]


@pytest.mark.parametrize("method", METHODS)
def test_the_odd_case_comes_first_with_its_reason(log, method):
    ranking = rank_cases(log, method=method)
    assert ranking.top(1)["case_id"][0] == "100"
    assert any(reason.startswith("“c” occurs 4 times") for reason in ranking.reasons("100"))
    assert not ranking.notices


@pytest.mark.parametrize("method", METHODS)
def test_no_score_depends_on_the_batch(log, method):
    ranking, later = rank_cases(log, method=method), log_of("abc", "ac", "abbbc", "xabc")
    together = ranking.apply_to(later)
    alone = [ranking.apply_to(later.keep_cases(np.arange(4) == n)).scores[0] for n in range(4)]
    assert together.scores.tolist() == alone


@pytest.mark.parametrize("method", METHODS)
def test_a_model_holds_only_arrays_and_dataclasses(log, method):
    def check(value):
        if is_dataclass(value):
            return all(check(getattr(value, field.name)) for field in fields(value))
        if isinstance(value, tuple):
            return all(map(check, value))
        return isinstance(value, str | int | float) or not value.dtype.hasobject

    assert check(rank_cases(log, method=method).model)


@pytest.mark.parametrize("method", METHODS[1:])
def test_a_step_that_no_good_case_has_is_noticed(method):
    log = log_of(*["abc"] * 20, "abcx")
    ranking = rank_cases(log, method=method, fit_on=LacksActivity("x"))
    assert ranking.ranks[20] == 1
    assert "1 step of a rare activity, unlike any of the 20" in " ".join(ranking.reasons("21"))


@pytest.mark.parametrize("method", METHODS[1:])
@pytest.mark.parametrize("traces", [["a"], ["ab"] * 3, ["a", "b"]])
def test_cases_that_cannot_differ_share_one_score(method, traces):
    assert rank_cases(log_of(*traces), method=method).is_flat


def test_a_sample_is_announced_and_keeps_the_top(monkeypatch):
    matrix = np.random.default_rng(1).standard_t(3, size=(1500, 4))
    exact = rank_cases(table_of(matrix), method="knn")
    monkeypatch.setattr(neighbours, "_SAMPLE_SIZES", (600, 600))
    sampled = rank_cases(table_of(matrix), method="knn")
    assert "seeded sample" in sampled.notices[0]
    assert len(np.intersect1d(exact.order[:20], sampled.order[:20])) >= 19
