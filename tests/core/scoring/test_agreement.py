from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import spearmanr

from core import InputError, Ranking, compare_rankings
from tests.builders import log_from, log_of

LABELS = ["yes", "no", None, "yes", "no", "no"]
LOG = log_from({"case": list("123456"), "activity": ["a"] * 6, "fraud": LABELS}, label="fraud")
SCORES = {"knn": [6, 5, 4, 3, 2, 1], "lof": [5, 1, 9, 7, 1, 1], "ecod": [2] * 6}


def ranked(method, log=LOG):
    return Ranking(log, method, None, SimpleNamespace(values=np.array(SCORES[method], dtype=float)))


def test_a_hand_worked_comparison():
    agreement = compare_rankings(map(ranked, ["knn", "lof"]), top=3)
    assert agreement.overlap().to_numpy().tolist() == [[3, 2], [2, 3]]
    expected = spearmanr(SCORES["knn"], SCORES["lof"]).statistic
    assert agreement.rank_correlation().loc["knn", "lof"] == pytest.approx(expected)
    rows = [["1", 2, 1, 3], ["3", 2, 3, 1], ["2", 1, 2, 4], ["4", 1, 4, 2]]
    assert agreement.consensus().to_numpy().tolist() == rows
    assert agreement.hit_rates().to_numpy().tolist() == [[1, 2, 0.5, 0.4], [2, 2, 1, 0.4]]


def test_only_the_marked_cases_count_and_a_flat_ranking_has_no_vote():
    agreement = compare_rankings(map(ranked, SCORES), top=1, among=np.arange(6) >= 2)
    assert agreement.consensus()[["case_id", "votes"]].to_numpy().tolist() == [["3", 2]]
    assert np.isnan(agreement.correlations[2]).all()


def test_rankings_of_different_cases_are_refused():
    with pytest.raises(InputError, match="different cases"):
        compare_rankings([ranked("knn"), ranked("lof", log_of("a"))])
