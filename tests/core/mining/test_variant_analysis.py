from collections import Counter
from datetime import timedelta
from random import Random

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import HasActivity, InputError, KeepActivities, explain_variants
from core.mining import alignment
from core.mining.deviations import EXTRA, MISSING
from core.mining.group_figures import largest_first
from tests.builders import MONDAY, log_from, log_of

traces = st.text("ABCD", min_size=1, max_size=9)


def timed(*cases):
    """Each case is a list of texts, and the steps of one text share a time."""
    return log_from(
        [
            {"case": str(n + 1), "activity": step, "time": MONDAY + timedelta(hours=hour)}
            for n, case in enumerate(cases)
            for hour, steps in enumerate(case)
            for step in steps
        ]
    )


def differences(log):
    table = explain_variants(log).table()
    return dict(zip(table["activities"].list.join(""), table["difference"], strict=True))


def test_each_rare_variant_is_explained_by_its_nearest_common_one():
    log = log_of(*["OAP"] * 9, *["ORX"] * 5, "OPP", "OPP", "ORXX", "AOP", "OA")
    assert differences(log) == {
        "OAP": "is the most common variant",
        "ORX": "skips A and P; adds R and X",
        "OPP": "skips A; repeats P",
        "ORXX": "repeats X",
        "AOP": "swaps O with A",
        "OA": "stops before P",
    }
    analysis = explain_variants(log)
    assert analysis.to_pandas()["cases"].tolist() == [1, 1, 1, 2, 5, 9]
    assert analysis.coverage[1] == 14 / 19
    assert analysis.cases_with("skips A") == ["15", "16"]
    also_common = {
        str(deviation): analysis.common_with(group).tolist()
        for group, deviation in enumerate(analysis.groups.deviations())
    }
    assert (also_common["skips A"], also_common["repeats P"]) == ([1], [])
    assert analysis.difference_of("17") == "repeats X"
    with pytest.raises(InputError, match="skips A"):
        analysis.cases_with("skip A")


@given(st.lists(st.tuples(traces, st.booleans()), max_size=8))
def test_hiding_cases_changes_the_counts_and_no_difference(others):
    routes, shown = zip(("ABC", False), ("ABC", False), ("AC", True), *others, strict=True)
    whole = explain_variants(log_of(*routes))
    part = whole.among(np.array(shown))
    ids = {str(n + 1) for n, is_shown in enumerate(shown) if is_shown}
    counts = Counter(routes[int(case_id) - 1] for case_id in ids)
    table = part.table().with_columns(route=pl.col("activities").list.join(""))
    assert dict(table["route", "cases"].rows()) == counts
    assert table["share"].sum() == pytest.approx(1)
    assert set(table["example_case"]) <= ids
    fixed = ["variant", "difference", "reference"]
    assert set(table[fixed].rows()) <= set(whole.table()[fixed].rows())
    expected = {
        words: {*whole.cases_with(words)} & ids for words in whole.deviation_table()["deviation"]
    }
    found = {words: {*part.cases_with(words)} for words in part.deviation_table()["deviation"]}
    assert found == {words: cases for words, cases in expected.items() if cases}


@given(st.lists(traces, min_size=1, max_size=8))
def test_the_difference_turns_the_reference_into_the_variant(routes):
    analysis = explain_variants(log_of(*routes))
    for variant, reference in enumerate(analysis.reference_of):
        assert reference != variant
        due = analysis.route(variant if reference < 0 else reference)
        steps = analysis.steps(variant)
        assert tuple(s.activity for s in steps if s.done) == analysis.route(variant)
        assert tuple(s.activity for s in steps if not (s.done and s.kind)) == due
        put_in = Counter(s.activity for s in steps if s.kind in ("adds", "repeats"))
        left_out = Counter(s.activity for s in steps if s.kind in ("skips", "fewer", "stops"))
        assert Counter(due) + put_in - left_out == Counter(analysis.route(variant))
        assert all((s.activity in due) == (s.kind != "adds") for s in steps)
        assert all(s.activity not in analysis.route(variant) for s in steps if s.kind == "skips")
        if analysis.variants.n_cases[variant] == 1 and len(analysis) > 1:
            assert any(step.kind for step in steps)


@given(traces, traces)
def test_alignments_are_shortest_and_stay_valid_for_huge_cases(reference, variant):
    longest = np.zeros((len(reference) + 1, len(variant) + 1), dtype=int)
    for i, due in enumerate(reference):
        for j, done in enumerate(variant):
            match = longest[i, j] + (due == done)
            longest[i + 1, j + 1] = max(match, longest[i, j + 1], longest[i + 1, j])
    exact = alignment.align([reference], [variant])
    assert len(exact.move) == len(reference) + len(variant) - longest[-1, -1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(alignment, "_MOST_STEP_PAIRS", 6)
        moves = alignment.align([reference], [variant])
    assert "".join(map(chr, moves.activity[moves.move != EXTRA])) == reference
    assert "".join(map(chr, moves.activity[moves.move != MISSING])) == variant


@given(st.lists(st.text("ABC", min_size=1, max_size=3), min_size=1, max_size=5), st.randoms())
def test_tied_times_never_prove_a_wrong_order(case, random):
    shuffled = ["".join(random.sample(steps, len(steps))) for steps in case]
    analysis = explain_variants(timed(case, case, shuffled))
    assert not len(analysis.groups)
    assert analysis.n_only_tied == (shuffled != case)


def test_tied_pairs_in_a_loop_are_no_late_step():
    assert "order unknown" in differences(timed(*[["AB", "AB"]] * 2, ["BA", "BA"]))["BABA"]


def test_many_shuffled_ties_leave_no_deviation():
    random = Random(1)
    case = ["ABCA", "B", "CAB", "A", "CB", "BAC"]
    shuffled = [["".join(random.sample(s, len(s))) for s in case] for _ in range(300)]
    analysis = explain_variants(timed(*[case] * 300, *shuffled), common_share=0.3)
    assert len(analysis) > 200
    assert not len(analysis.groups)


def test_only_the_cases_whose_times_show_a_swap_count():
    analysis = explain_variants(timed(*["ABC"] * 5, "ACB", ["A", "CB"]))
    assert analysis.table()["difference"][0] == "swaps B with C; times tie in 1 of 2 cases"
    assert analysis.cases_with("swaps B with C") == ["6"]
    assert analysis.difference_of("7") == "has B at the same time as C (order unknown)"


def test_figures_count_a_case_once_and_keep_currencies_apart():
    cases = [("ABC", 1, "EUR", "no")] * 5
    cases += [("AC", 10, "EUR", "yes"), ("ACC", 20, "EUR", "no"), ("ACCC", 7, "USD", None)]
    rows = [
        {"case": str(n), "activity": step, "time": MONDAY + timedelta(hours=hour)}
        | {"amount": float(amount), "unit": unit, "fraud": fraud}
        for n, (steps, amount, unit, fraud) in enumerate(cases)
        for hour, step in enumerate(steps)
    ]
    analysis = explain_variants(log_from(rows, currency="unit", label="fraud"))
    figures = analysis.deviations().set_index("deviation")
    wanted = ["cases", "variants", "amount EUR", "amount USD", "median_seconds", "fraud_rate"]
    assert figures.loc["skips B", wanted].tolist() == [3, 3, 30, 7, 7200, 0.5]
    assert figures.loc["repeats C", wanted].tolist() == [2, 2, 20, 7, 9000, 0]
    assert largest_first(analysis.figures, "amount EUR").tolist() == [2, 1, 0, 3]
    assert largest_first(analysis.figures, "fraud_rate")[[0, -1]].tolist() == [1, 3]


def test_where_no_variant_is_common_the_odd_step_is_still_a_deviation():
    usual = "ABCDEFGH"
    routes = [usual[:n] + extra + usual[n:] for n in range(8) for extra in "stuvw"]
    analysis = explain_variants(log_of(*routes, "ABCEFGH"))
    assert analysis.n_common == 0
    assert analysis.cases_with("skips D") == ["41"]
    assert (analysis.reference_of >= 0).all()


def test_degenerate_logs():
    assert differences(log_of("A")) == differences(log_of("A", "A")) == {"A": "is the only variant"}
    untimed = log_from([{"case": case, "activity": step} for case, step in ("1A", "2B")])
    assert differences(untimed) == {"A": "skips B; adds A", "B": "skips A; adds B"}
    assert explain_variants(log_of("A")).deviations().empty


def test_the_offers_of_the_loan_log(public_log):
    offers = ("O_SELECTED", "O_CREATED", "O_SENT", "O_SENT_BACK", "O_ACCEPTED", "O_CANCELLED")
    log = public_log("bpic2012.xes.gz").where(HasActivity("O_ACCEPTED"), KeepActivities(offers))
    table = explain_variants(log).to_pandas()
    assert (len(table), table["cases"].sum()) == (72, 2243)
    assert table[table["cases"] == 1]["difference"].str.contains("O_|order unknown").all()
