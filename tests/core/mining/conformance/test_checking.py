import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, check_against_variants, check_conformance, read_log, read_model
from core.mining.conformance import aligning, engine
from core.mining.conformance.model import ProcessModel, Transition
from core.mining.conformance.names import match_names
from tests.builders import MONDAY, log_from, log_of

PURCHASE = Path(__file__).parent / "models" / "purchase.bpmn"
GOODS, INVOICE = "Receive goods", "Receive invoice"
WORKED = [
    ["Order", "Approve", GOODS, INVOICE, "Pay"],
    ["Order", "Approve", INVOICE, GOODS, "Pay"],
    ["Order", "Reject"],
    ["Order", GOODS, INVOICE, "Pay"],
    ["Order", "Approve", GOODS, INVOICE, "Pay", "Pay"],
    ["Order", GOODS, INVOICE, "Pay", "Refund"],
]


def test_the_command_gives_hand_worked_alignments(run, file, tmp_path):
    rows = [f"{n + 1},{step}\n" for n, trace in enumerate(WORKED) for step in trace]
    log, out = file("".join(["case_id,activity\n", *rows])), tmp_path / "out.csv"
    done = run("conform", log, "--model", PURCHASE, "-o", out, "--json")
    # The shortest way through the model has 2 steps.
    assert out.read_text().splitlines() == [
        "case_id,status,fitness,deviations",
        f"6,deviates,{1 - 2 / (5 + 2)},skips Approve; adds Refund",
        f"4,deviates,{1 - 1 / (4 + 2)},skips Approve",
        f"5,deviates,{1 - 1 / (6 + 2)},repeats Pay",
        *(f"{case},fits,1.0," for case in "123"),
    ]
    assert json.loads(done.out)["deviations"][0]["cases"] == 2
    assert "“Refund”" in done.err


def test_a_deviation_leads_to_its_cases_and_is_not_found_twice(in_process, monkeypatch):
    check_conformance(log_of(*WORKED), PURCHASE)
    monkeypatch.delattr(aligning, "run_job")
    assert check_conformance(log_of(*WORKED), PURCHASE).cases_with("skips Approve") == ["4", "6"]


def test_cases_not_reached_in_time_never_fit():
    result = check_against_variants(log_of("RQ", "RQ", "Q"), ["QR"], time_limit=0.01)
    assert result.counts == {"fits": 0, "deviates": 0, "order unknown": 0, "not checked": 3}
    assert result.mean_fitness is None
    assert result.cases()["fitness"].isna().all()


def test_a_case_on_an_accepted_variant_needs_no_search(monkeypatch):
    monkeypatch.delattr(aligning, "run_job")
    result = check_against_variants(log_of("ST", "S"), [["s", "t"], ["s"]])
    assert result.fitness.tolist() == [1, 1]


def test_equal_times_prove_no_wrong_order(in_process):
    tied = [{"case": "tied", "activity": step, "time": MONDAY} for step in "ACBD"]
    timed = [
        {"case": "timed", "activity": step, "time": MONDAY.replace(minute=n)}
        for n, step in enumerate("ACBD")
    ]
    cases = check_against_variants(log_from(tied + timed), ["ABCD"]).cases().set_index("case_id")
    assert cases["status"].to_dict() == {"tied": "order unknown", "timed": "deviates"}
    assert cases["deviations"]["timed"] == "swaps B with C"


def test_the_best_alignment_is_found_where_pm4pys_default_search_prunes_it(in_process):
    assert check_against_variants(log_of("AXY"), ["XYAXY"]).fitness.tolist() == [1 - 2 / 8]


def common_length(a, b):
    if not (a and b):
        return 0
    if a[0] == b[0]:
        return 1 + common_length(a[1:], b[1:])
    return max(common_length(a[1:], b), common_length(a, b[1:]))


traces = st.lists(st.text("ABC", min_size=1, max_size=5), min_size=1, max_size=3)


@given(done=traces, approved=traces)
def test_fitness_against_variants_follows_from_edit_distance(in_process, done, approved):
    shortest = min(map(len, approved))
    expected = [
        1 - min(len(t) + len(a) - 2 * common_length(t, a) for a in approved) / (len(t) + shortest)
        for t in done
    ]
    assert check_against_variants(log_of(*done), approved).fitness.tolist() == expected


def test_a_model_that_cannot_finish_is_refused(in_process):
    stuck = ProcessModel((Transition((0,), (1,), "A"), Transition((1, 2), ())), start=(0,))
    with pytest.raises(InputError, match="No way from the model's start"):
        check_conformance(log_of("A"), stuck)


def test_an_endless_search_leaves_only_its_own_cases_unchecked(in_process, monkeypatch):
    monkeypatch.setattr(engine, "_MOST_MOVES", 2000)
    pump = Transition((1,), (1, 2))
    model = ProcessModel((Transition((0,), (), "A"), Transition((0,), (1,), "B"), pump), (0,))
    result = check_conformance(log_of("B", "A"), model)
    assert result.cases()["status"].tolist() == ["fits", "not checked"]
    assert "too many ways" in result.gaps[0]


def test_names_match_apart_from_case_and_spaces_but_typos_are_only_named():
    model, activities = read_model(PURCHASE), ("ORDER", "Aprove", GOODS, "Receive  invoice", "Pay")
    names = match_names(model, activities)
    assert names.respelled == ("Order",)
    assert names.unmatched == {"Approve": "Aprove", "Reject": None}
    assert match_names(model, activities, {"Approve": "Aprove"}).unmatched == {"Reject": None}
    with pytest.raises(InputError, match="No task of the model matches"):
        check_conformance(log_of("XY"), model)


def test_of_equally_good_alignments_the_one_that_explains_more_steps_wins(in_process):
    result = check_against_variants(log_of("ABC"), ["AR", "ABCDEF"])
    assert result.cases()["deviations"].tolist() == ["stops before D"]


def test_tied_times_in_a_loop_prove_no_wrong_order(in_process, file):
    steps = zip("SBABABAE", [0, 1, 1, 2, 2, 3, 3, 4], strict=True)
    rows = [f"1,{step},2024-03-04T10:{minute:02}:00\n" for step, minute in steps]
    log = read_log(file("".join(["case_id,activity,timestamp\n", *rows])))
    result = check_against_variants(log, [list("SABABABE")])
    assert result.cases()["status"].tolist() == ["order unknown"]
