import numpy as np
import pytest

from core import HasActivity, InputError, KeepActivities, LacksActivity, rank_cases
from tests.builders import log_of

GOOD = LacksActivity("x")


@pytest.fixture(scope="module")
def log():
    return log_of("abxcd", *["abcd"] * 40, "axd", *["abcd"] * 40, "acd")


@pytest.mark.parametrize("method", ["default", "knn"])
def test_fitted_cases_keep_their_own_scores_and_the_rest_get_the_models(log, method):
    ranking, is_good = rank_cases(log, method=method, fit_on=GOOD), GOOD.cases(log)
    good = rank_cases(log.where(GOOD), method=method)
    rest = good.apply_to(log.keep_cases(~is_good))
    assert ranking.scores[is_good].tolist() == good.scores.tolist()
    assert ranking.scores[~is_good].tolist() == rest.scores.tolist()
    for part, case_id in ((rest, "1"), (rest, "42"), (good, "83")):
        assert ranking.explain(case_id).equals(part.explain(case_id))
    members = [rest.scored.members(np.array([1]))[0], good.scored.members(np.array([80]))[0]]
    assert np.array_equal(ranking.scored.members(np.array([41, 82])), members)
    assert ranking.table()["reasons"].null_count() == 0
    assert ranking.notices[0].startswith("Fitted on 81 of 83 cases")


def test_kinds_of_reason_cover_both_parts(log):
    kinds = rank_cases(log, fit_on=[GOOD]).reason_kinds()
    assert kinds["added"][0] and kinds["skipped"][82]


def test_a_filter_that_cuts_steps_only_chooses_cases(log):
    ranking = rank_cases(log, method="ecod", fit_on=KeepActivities(["a"]))
    assert ranking.scores.tolist() == rank_cases(log, method="ecod").scores.tolist()


def test_too_few_cases_and_unknown_names_are_refused(log):
    with pytest.raises(InputError, match="leave 2 cases"):
        rank_cases(log, fit_on=HasActivity("x"))
    with pytest.raises(InputError, match="no activity named"):
        rank_cases(log, fit_on=LacksActivity("y"))
