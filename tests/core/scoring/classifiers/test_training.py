from dataclasses import replace
from io import BytesIO

import numpy as np
import polars as pl
import pytest
from scipy.special import logit
from sklearn import metrics

from core import InputError, early_warning, rank_cases, save_model, train_classifier
from core.scoring.basis import ranking_basis
from core.scoring.classifiers import panel
from core.scoring.classifiers.evaluation import Evaluation
from core.scoring.classifiers.recency import recency_weights
from core.scoring.classifiers.recipes import MODEL_TITLES
from tests.builders import log_from
from tests.labelled_logs import FINDINGS, N_CASES, applications

LOG = applications()
QUICK = "logistic-regression"


def payments(labels, **columns):
    table = {"case": [f"{n:03}" for n in range(N_CASES)], "activity": ["Pay"] * N_CASES}
    return log_from(table | {"fraud": labels} | columns, label="fraud")


@pytest.mark.parametrize("name", MODEL_TITLES)
def test_each_model_learns_and_its_contributions_add_up_to_its_log_odds(name):
    trial = train_classifier(LOG).trial(name)
    assert trial.later_period.metrics["roc_auc"] > 0.85
    assert trial.cross_validation.metrics["roc_auc"] > 0.85
    assert trial.scores.values.mean() == pytest.approx(FINDINGS.mean(), abs=0.03)
    scores = trial.model.score(LOG)
    rest = logit(scores.values) - scores.contributions(np.arange(N_CASES)).sum(axis=1)
    assert np.ptp(rest) < 1e-3


def test_with_shuffled_labels_every_model_scores_at_chance():
    labels = np.random.default_rng(2).permutation(FINDINGS)
    log = applications(labels)
    default, paper = train_classifier(log), train_classifier(log, recipe="paper")
    for trial in (*default.trials.values(), *paper.trials.values()):
        assert 0.36 < trial.cross_validation.metrics["roc_auc"] < 0.6
        assert trial.later_period.intervals["roc_auc"][0] < 0.55
    by_heart = default.trial("random-forest").model.score(log).values
    assert metrics.roc_auc_score(labels, by_heart) > 0.8
    assert len(paper.default.model.features) > 45 and paper.folds == 10


def test_the_latest_period_is_scored_alike_whatever_its_labels():
    flipped = applications(np.where(np.arange(N_CASES) < 240, FINDINGS, ~FINDINGS))
    tests = [train_classifier(log, models=QUICK).default.later_period for log in (LOG, flipped)]
    assert tests[0].cases.tolist() == list(range(240, 300))
    np.testing.assert_array_equal(tests[0].probabilities, tests[1].probabilities)


def test_a_case_that_runs_into_the_latest_period_is_not_learned_from():
    last = pl.int_range(pl.len()) == int(LOG.bounds[1]) - 1
    time = pl.when(last).then(pl.col("time").max()).otherwise("time").alias("time")
    period = train_classifier(
        replace(LOG, events=LOG.events.with_columns(time)), models=QUICK
    ).period
    assert period.earlier.tolist() == list(range(1, 240))


def test_balance_tests_on_equal_numbers_at_even_odds():
    trial = train_classifier(LOG, models=QUICK, balance=True, most_features=5).default
    assert len(trial.cross_validation.cases) == 2 * FINDINGS.sum()
    assert trial.later_period.labels.mean() == 0.5
    assert trial.cross_validation.probabilities.mean() == pytest.approx(0.5, abs=0.05)
    assert len(trial.model.features) == 5


def test_a_case_scores_the_same_alone_and_unseen_steps_do_no_harm():
    model = train_classifier(LOG).default.model
    alone = model.score(LOG.keep_cases(np.arange(N_CASES) == 7))
    assert alone.values[0] == pytest.approx(model.score(LOG).values[7])
    assert np.isfinite(model.score(log_from([{"case": "1", "activity": "New"}])).values).all()


def test_importances_and_boxes_show_the_hurry():
    trial = train_classifier(LOG).default
    groups = trial.importances.groups
    assert groups["importance"].sum() == pytest.approx(1)
    assert groups["group"][0] == "Statistics of the waits"
    medians = [np.median(LOG.case_durations[side]) for side in (FINDINGS, ~FINDINGS)]
    assert trial.boxes("Duration")["median"].to_list() == medians


def test_the_forest_ranks_unlabelled_cases_without_times_and_names_the_rule():
    amounts = np.random.default_rng(0).uniform(0, 1000, N_CASES).round(2)
    labels = [None if n % 4 == 0 else int(amount > 800) for n, amount in enumerate(amounts)]
    log = payments(labels, amount=amounts)
    ranking = rank_cases(log, method="random-forest")
    assert metrics.roc_auc_score(amounts[::4] > 800, ranking.scores[::4]) > 0.97
    assert all(reasons.startswith("The amount is") for reasons in ranking.top(10)["reasons"])
    assert "no times" in train_classifier(log, models=QUICK).why_no_period


def test_sampling_a_large_class_does_not_inflate_the_scores(monkeypatch):
    monkeypatch.setattr(panel, "MOST_OF_A_CLASS", 50)
    log = payments(FINDINGS.astype(int), coin=np.arange(N_CASES) % 2)
    scores = rank_cases(log, method="random-forest").scores
    assert scores.mean() == pytest.approx(FINDINGS.mean(), abs=0.02)


def test_cases_that_are_all_alike_teach_nothing():
    with pytest.raises(InputError, match="all cases are alike"):
        train_classifier(payments(FINDINGS.astype(int), weight=[1] * N_CASES))


@pytest.mark.parametrize("digits", [1, 6])
def test_metrics_match_scikit_learn_with_and_without_ties(digits):
    given = (0.3 * FINDINGS + 0.7 * np.random.default_rng(3).random(N_CASES)).round(digits)
    test = Evaluation(np.arange(N_CASES), FINDINGS.astype(float), given)
    assert test.metrics == pytest.approx(
        {
            "roc_auc": metrics.roc_auc_score(FINDINGS, given),
            "average_precision": metrics.average_precision_score(FINDINGS, given),
            "accuracy": metrics.accuracy_score(FINDINGS, given >= 0.5),
            "f1": metrics.f1_score(FINDINGS, given >= 0.5),
        }
    )
    precision, _, _ = metrics.precision_recall_curve(FINDINGS, given)
    assert test.curve()["precision"].to_list() == pytest.approx(precision[-2::-1])
    cells = metrics.confusion_matrix(FINDINGS, given >= 0.5).ravel()[[3, 1, 2, 0]]
    assert list(vars(test.confusion()).values()) == cells.tolist()
    low, high = test.intervals["roc_auc"]
    assert low < test.metrics["roc_auc"] < high < low + 0.15


def test_precision_at_capacity_shares_out_ties():
    test = Evaluation(np.arange(4), np.array([1.0, 1, 0, 0]), np.array([0.9, 0.5, 0.5, 0.1]))
    assert [test.precision_at(capacity) for capacity in (1, 2, 9)] == [1, 0.75, 0.5]


def test_early_warning_sees_nothing_of_later_steps():
    warning = early_warning(LOG, steps=[1, 3, 50])
    first, third = (stage.cross_validation.metrics["roc_auc"] for stage in warning.stages)
    assert first < 0.6 and third > 0.85
    whole = warning.apply_to(LOG)
    running = warning.apply_to(LOG.keep_events(np.arange(LOG.n_events) - LOG.bounds[LOG.case] < 3))
    np.testing.assert_array_equal(whole.scores, running.scores)
    assert running.top(5)["reasons"].str.len().min() > 20
    assert set(ranking_basis(running).looks_at) >= set(
        running.reason_features(LOG.case_ids[int(running.order[0])])
    )
    with pytest.raises(InputError, match="learned from another log"):
        save_model(running, BytesIO())


def test_recency_weights_even_out_the_share_of_findings_and_favour_later_cases():
    order = np.arange(8000)
    labels = (order % np.where(order < 4000, 5, 50) == 0).astype(float)
    weights = recency_weights(order.astype(float), labels).reshape(2, -1)
    old, new = np.average(labels.reshape(2, -1), weights=weights, axis=1)
    assert new == pytest.approx(old, abs=0.03)
    assert weights[1].sum() > 2 * weights[0].sum()


def test_two_findings_on_top_get_no_interval():
    labels = np.array([1.0, 1.0, *[0.0] * 10])
    test = Evaluation(np.arange(12), labels, np.linspace(1, 0, 12))
    assert test.intervals["roc_auc"] == (1, 1)
    assert test.interval_in_words("roc_auc") == ""
    assert test.threshold_at(3) == pytest.approx(9 / 11)
