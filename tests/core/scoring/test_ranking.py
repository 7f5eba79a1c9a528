from functools import partial

import numpy as np
import pytest

from core.errors import InputError
from core.scoring.ranking import rank_cases
from tests.builders import log_from, log_of

forest = partial(rank_cases, method="isolation-forest")

TRACES = ["abc"] * 60 + ["abbc"] * 39 + ["abcccc"]


@pytest.fixture(scope="module")
def ranking():
    return forest(log_of(*TRACES))


def test_the_odd_case_comes_first_with_its_evidence(ranking):
    top = ranking.top(3)
    assert list(top.columns) == ["case_id", "rank", "score", "reasons"]
    assert (top["case_id"][0], top["rank"].tolist()) == ("100", [1, 2, 3])
    sentence = "“c” occurs 4 times; 1 of 100 cases has this many or more (typical: 1)."
    assert sentence in ranking.reasons("100")
    assert "Times “c” occurs" in ranking.reason_features("100")


def test_the_table_gives_each_case_the_reasons_that_it_gets_alone(ranking):
    for case_id, reasons in ranking.table().select("case_id", "reasons").rows():
        assert reasons == " ".join(ranking.reasons(case_id))


def test_equal_scores_go_by_case_id():
    rows = [{"case": str(n), "activity": "ab"[n == 3]} for n in range(10, 0, -1)]
    table = forest(log_from(rows)).table()
    assert table["case_id"].to_list() == ["3", "1", "2", "4", "5", "6", "7", "8", "9", "10"]
    assert table["reasons"][1].startswith("Nothing stands out")


def test_the_seed_alone_decides_and_the_result_is_remembered(ranking):
    assert forest(log_of(*TRACES)).table().equals(ranking.table())
    assert not np.array_equal(forest(ranking.log, seed=1).scores, ranking.scores)
    assert rank_cases(ranking.log, method="isolation-forest", seed=0) is ranking


def test_a_score_does_not_depend_on_the_batch(ranking):
    alone = ranking.apply_to(ranking.log.keep_cases(np.arange(100) == 99))
    assert alone.scores.tolist() == [ranking.scores[99]]
    assert alone.reasons("100") == ranking.reasons("100")


def test_a_value_never_seen_in_fitting_is_said_to_be_so(ranking):
    reasons = ranking.apply_to(log_of("Aab" + "c" * 9)).reasons("1")
    assert "“c” occurs 9 times, unlike any of the 100 cases that the model learned from." in reasons


def test_a_plain_table_with_blanks_ranks_by_amount():
    amounts = [None, *range(100, 160), 9000]
    log = log_from([{"case": str(n), "activity": "a", "amount": a} for n, a in enumerate(amounts)])
    ranking = forest(log)
    assert set(ranking.top(2)["case_id"]) == {"0", "61"}
    assert ranking.reasons("0") == ["Has no amount, as in 1 of 62 cases."]
    assert ranking.reasons("61") == [
        "The amount is 9,000; 1 of 61 cases has this much or more (typical: 130)."
    ]


def test_a_reason_that_another_implies_is_left_out():
    countries = ["GB", *["DE"] * 5, *["NL"] * 60]
    log = log_from([{"case": str(n), "activity": "a", "in": c} for n, c in enumerate(countries)])
    assert forest(log).reasons("0") == ["“in” is “GB”, as in 1 of 66 cases."]


@pytest.mark.parametrize("traces", [["a"], ["ab"] * 3])
def test_cases_that_cannot_differ_share_one_score(traces):
    ranking = forest(log_of(*traces))
    assert ranking.is_flat
    assert ranking.top()["score"].tolist() == [0.5] * len(traces)
    assert ranking.top(0).empty


def test_each_event_carries_the_score_of_its_case(ranking):
    events = ranking.scored_events().filter(case_id="100")
    assert events["case_rank"].to_list() == [1] * 6
    assert events["case_score"].to_list() == [ranking.scores.max()] * 6


def test_bad_requests_name_the_cause(ranking):
    with pytest.raises(InputError, match="Did you mean “isolation-forest”"):
        rank_cases(ranking.log, method="isolation_forest")
    with pytest.raises(InputError, match="seed"):
        rank_cases(ranking.log, seed=-1)
    with pytest.raises(InputError, match="no case “x”"):
        ranking.reasons("x")


def test_reasons_point_to_steps_and_rows():
    ranking = rank_cases(log_of(*["abcd"] * 99, "acd"))
    assert ranking.evidence("100")["events"].to_list() == [[396, 397]]
    assert ranking.explain("100")[["kind", "steps"]].to_numpy().tolist() == [["skipped", [1, 2]]]
    assert np.flatnonzero(ranking.reason_kinds()["skipped"]).tolist() == [99]
