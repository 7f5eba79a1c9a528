"""The default scorer, on a simple process with one deviation at a time and on public logs."""

from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.truth import average_precision, kinds_of
from core import InputError, Period, import_log, rank_cases
from core.samples import SAMPLES
from tests.builders import MONDAY, log_from, log_of

STEPS = ["Order", "Approve", "Send", "Receive", "Invoice", "Pay"]
ODD = "100"


def process(change=lambda rows: rows, n_cases=200):
    """Rows of a tidy process. `change` gets those of the case ODD."""
    random, rows = np.random.default_rng(0), []
    for case in range(n_cases):
        begins = MONDAY + timedelta(days=case // 5 * 7 + case % 5)
        amount = round(float(random.lognormal(6, 0.3)), 2)
        own = [
            {
                "case": str(case),
                "activity": step,
                "time": begins + timedelta(minutes=60 * n + int(random.integers(20))),
                "resource": f"{step.lower()}_{random.integers(3)}",
                "amount": amount,
                "device": f"d{case}",
                "site": "North" if step != "Pay" else "South",
                "weight": float(20 + case % 7),
            }
            for n, step in enumerate(STEPS)
        ]
        rows += change(own) if str(case) == ODD else own
    return rows


def ranked(rows):
    return rank_cases(log_from(rows, entities=("device",)))


def at(position, **values):
    def change(rows):
        for n in range(len(rows)) if position is None else [position]:
            rows[n] |= {k: v(rows) if callable(v) else v for k, v in values.items()}
        return rows

    return change


def later(position, **gap):
    return lambda rows: rows[position]["time"] + timedelta(**gap)


DEVIATIONS = {
    "skipped": (
        lambda rows: [rows[0], *rows[2:]],
        "Skips “Approve” between “Order” and “Send”; “Send” follows “Order” 1 of 200 times.",
        [0, 1],
    ),
    "added": (
        lambda rows: [*rows, rows[2] | {"activity": "Edit", "time": later(2, minutes=9)(rows)}],
        "Has an extra “Edit”; “Edit” follows “Send” 1 of 200 times.",
        [3],
    ),
    "repeated": (
        lambda rows: [*rows, rows[5] | {"time": later(5, minutes=20)(rows)}],
        "Repeats “Pay”; it is repeated in 1 of 200 cases that have it.",
        [6, 5],
    ),
    "order": (
        at(1, time=later(3, minutes=25)),
        "Does “Approve” late, after “Send” and “Receive”; ",
        [3],
    ),
    "performer": (at(1, resource="pay_0"), "“Approve” was done by “pay_0”, as in 1 of ", [1]),
    "wait": (
        at(5, time=later(5, days=70)),
        "“Pay” came 70 days after “Invoice”; 1 of 200 such waits are this long or longer",
        [5, 4],
    ),
    "time": (
        lambda rows: [row | {"time": row["time"] - timedelta(hours=8)} for row in rows],
        "on a weekday; 1 of 200 such steps fall in that hour on a weekday.",
        [0],
    ),
    "amount": (at(None, amount=9000.0), "The amount is 9,000; 1 of 200 cases have this much", []),
    "value": (at(None, weight=400.0), "“weight” is 400; 1 of 200 cases have this value", []),
    "shared": (at(None, device="d7"), "Shares “device” “d7” with case “7”; 2 of 200 cases", [0]),
    "several": (at(4, device="x"), "Has 2 different values of “device”; 1 of 200 cases", [0, 4]),
}


@pytest.mark.parametrize("kind", DEVIATIONS)
def test_a_deviation_comes_first_with_its_counts_and_events(kind):
    change, sentence, events = DEVIATIONS[kind]
    ranking = ranked(process(change))
    index = ranking.log.case_index(ODD)
    reasons = ranking.scored.reasons(np.array([index]))
    assert ranking.ranks[index] <= (2 if kind == "shared" else 1)
    assert reasons["kind"][0] == kind
    assert sentence in reasons["sentence"][0]
    assert [event - ranking.log.bounds[index] for event in reasons["events"][0]] == events
    assert ranking.scored.reason_kinds()[kind][index]


def test_a_case_cannot_excuse_itself_by_repeating_its_deviation():
    ranking = rank_cases(log_of(*["ABC"] * 100, "A" + "XY" * 40 + "C"))
    assert ranking.order[0] == 100


def test_long_unfinished_and_tied_cases_are_not_suspect():
    random = np.random.default_rng(0)
    loops = ["A" + "BC" * n + "D" for n in random.geometric(0.3, 300)]
    rows = [
        {"case": str(case), "activity": step}
        for case, trace in enumerate([*loops, "A" + "BC" * 20 + "D", "AB", "ACD"])
        for step in trace
    ]
    ranking = rank_cases(log_from(rows))
    assert ranking.order[0] == 302
    assert ranking.reasons("300") == ranking.reasons("301") == ["Nothing stands out."]

    def tied(rows):
        return [rows[0], rows[2] | {"time": rows[1]["time"]}, rows[1], *rows[3:]]

    kinds = ranked(process(tied)).scored.reason_kinds()
    assert kinds.keys().isdisjoint({"skipped", "added", "repeated", "order"})


def test_a_missing_start_counts_only_where_the_export_cannot_have_cut_it_off():
    rows = process(lambda rows: rows[2:])
    ranking = ranked([row for row in rows if row["time"] > MONDAY + timedelta(hours=2)])
    assert ranking.top(1)["case_id"][0] == ODD
    assert ranking.ranks[ranking.log.case_index("0")] > 20


def test_ids_row_order_dates_labels_and_seeds_are_no_evidence():
    table = pl.read_csv(SAMPLES[1].path, infer_schema=False)
    log, report = import_log(table)
    (case,), (time,) = report.settled.case, report.settled.timestamp
    clock = pl.col(time).str.head(19).str.to_datetime() + timedelta(weeks=500)
    changed = table.with_columns(
        pl.col(case).str.reverse(),
        pl.col(log.roles.label).replace({"yes": "no", "no": "yes"}),
        clock.dt.strftime("%FT%T") + pl.col(time).str.slice(19),
    ).sample(fraction=1, shuffle=True, seed=0)
    other = rank_cases(import_log(changed)[0], seed=5)
    scores = dict(zip(other.log.case_ids.str.reverse(), other.scores, strict=True))
    assert [scores[name] for name in log.case_ids] == pytest.approx(
        rank_cases(log).scores, abs=1e-3
    )


def test_a_model_scores_a_case_the_same_alone_as_in_a_batch():
    ranking = ranked(process())
    rows = process(at(1, resource="newcomer", activity="Bypass", device="d7"), n_cases=120)
    rows = [row | {"case": "new " + row["case"]} for row in rows]
    batch = ranking.apply_to(log_from(rows, entities=("device",)))
    alone = ranking.apply_to(batch.log.keep_cases((batch.log.case_ids == "new 100").to_numpy()))
    assert alone.scores[0] == pytest.approx(batch.scores[batch.log.case_index("new 100")], abs=1e-4)
    assert alone.reasons("new 100") == batch.reasons("new 100")
    with pytest.raises(InputError, match="which this log lacks"):
        ranking.apply_to(log_of("AB"))


rows = st.fixed_dictionaries(
    {
        "case": st.sampled_from("12345"),
        "activity": st.sampled_from("ABC"),
        "timestamp": st.none()
        | st.integers(0, 3).map(lambda n: str(MONDAY + timedelta(hours=8**n))),
        "resource": st.sampled_from([None, "u1", "u2", "batch"]),
        "amount": st.sampled_from([None, "0", "-5.5", "1e12"]),
        "device": st.sampled_from([None, "x", "y", "z"]),
        "colour": st.sampled_from([None, "red", "blue"]),
        "size": st.sampled_from([None, "1", "2.5"]),
    }
)


@settings(max_examples=25)
@given(st.lists(rows, min_size=1, max_size=25))
def test_any_log_gets_finite_scores_and_sentences_for_all_its_evidence(rows):
    log, _ = import_log(pl.DataFrame(rows, schema=dict.fromkeys(rows[0], pl.String)))
    ranking = rank_cases(log)
    for scored in (ranking.scored, ranking.apply_to(log).scored):
        assert np.isfinite(scored.values).all()
        assert scored.reasons(np.arange(log.n_cases))["case"].n_unique() == log.n_cases
        for evidence in scored.evidence:
            cases = np.flatnonzero(evidence.ratio > 0)
            for case, reason in zip(cases, evidence.explain(cases), strict=True):
                assert all(log.case[event] == case for event in reason.events)


@pytest.mark.parametrize(
    ("name", "least"), [("p2p-0.3-2", 0.99), ("bpic13-0.3-1", 0.84), ("bpic13-0.3-3", 0.8)]
)
def test_injected_anomalies_are_found(public_data, public_log, name, least):
    log = public_log(f"injected/{name}.csv.gz")
    is_finding = kinds_of(log, public_data / "injected" / name) != "normal"
    assert average_precision(is_finding[rank_cases(log).order]) >= least


def test_planted_schemes_reach_the_top(public_data, public_log):
    log = public_log("planted/loans.csv.gz")
    is_planted = kinds_of(log, public_data / "planted" / "loans") != "normal"
    assert (rank_cases(log).ranks[is_planted] <= log.n_cases // 20).mean() >= 0.97


def test_real_frauds_reach_the_top(public_data, public_log):
    log = public_log("onboarding.zip", lifecycle="all").where(Period(start="2020-10-09"))
    is_fraud = kinds_of(log, public_data / "onboarding") != "normal"
    assert is_fraud[rank_cases(log).order[:100]].sum() >= 40


def test_a_step_out_of_place_at_the_end_is_not_called_extra():
    reasons = rank_cases(log_of(*["ABC"] * 199, "ACB")).reasons("200")
    assert reasons == ["Does “C” before “B”, not after; “C” follows “A” 1 of 200 times."]


def test_a_count_that_depends_on_the_order_of_ties_says_so():
    rows = process(lambda rows: [rows[0], *rows[2:]])
    rows[1:3] = [rows[2] | {"time": rows[1]["time"]}, rows[1]]
    assert (
        ranked(rows)
        .reasons(ODD)[0]
        .endswith("1 of 200 times, with tied steps in their usual order.")
    )


@pytest.mark.parametrize("later", ["EUR", "eur", ""])
def test_a_changed_amount_is_found_however_its_currency_is_written(file, later):
    rows = [
        f"{case},{step},{MONDAY + timedelta(days=case, hours=n):%Y-%m-%d %H:%M},"
        f"{(100 + case * 10) * (5 if case == 7 and n else 1)},{later if n else 'EUR'}\n"
        for case in range(200)
        for n, step in enumerate(["Order", "Invoice", "Pay"])
    ]
    log, _ = import_log(file("".join(["case_id,activity,timestamp,amount,currency\n", *rows])))
    assert rank_cases(log).top(1)["case_id"].tolist() == ["7"]


def test_a_step_that_the_case_has_elsewhere_is_not_called_skipped():
    reasons = rank_cases(log_of(*["ABCDEBF"] * 199, "ABCDEF")).reasons("200")
    assert reasons[0].startswith("Has “B”, but not between “E” and “F”;")
