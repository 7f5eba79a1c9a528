"""A case sent alone gets what the same case gets in a batch."""

import csv
import json
import warnings
from functools import cache
from io import BytesIO
from itertools import groupby

import polars as pl
import pytest

from core import InputError, ReadSettings, check_rules, load_model, rank_cases, read_log, save_model
from core.audit.rules.rule import parse_rules
from core.live.request import MAX_EVENTS, MAX_FIELDS
from core.live.scoring import LiveScorer
from core.scoring.methods import METHODS
from tests.core.scoring.saving.logs import payment_rows
from tests.core.scoring.saving.test_older_models import MODELS

RULES = b"""
[[rule]]
name = "Not checked"
kind = "missing_step"
activity = "Pay"
needs = "Check"

[[rule]]
name = "Large"
kind = "amount_over"
limit = 300

[[rule]]
name = "Heavy"
kind = "attribute_range"
column = "weight"
min = 53

[[rule]]
name = "Rare route"
kind = "variant_frequency"
max_cases = 3
"""


def read(rows):
    with warnings.catch_warnings(action="ignore"):
        return read_log(pl.DataFrame(rows), label="fraud", entities="vendor", start="start")


def as_json(rows):
    return json.dumps({"events": rows}, default=str)


def reloaded(ranking):
    save_model(ranking, file := BytesIO())
    return load_model(file)


@cache
def model(method="default"):
    return reloaded(rank_cases(read(list(payment_rows())), method=method))


def new_cases(count=12):
    """Some have an unknown step, vendor or performer, or a device that the model has seen."""
    rows = list(payment_rows(count, seed=1, first=500))
    rows[1] |= {"activity": "Call"}
    rows[4] |= {"resource": "temp", "device_id": "d7"}
    rows[7] |= {"vendor": "new", "weight": None}
    return [list(case) for _, case in groupby(rows, lambda row: row["case"])]


@pytest.mark.parametrize("method", METHODS)
def test_score_and_reasons_equal_those_of_the_batch(method):
    cases, scorer = new_cases(5), LiveScorer(model(method))
    # Behaviour also counts the earlier cases of a batch, so there each case is a batch of its own.
    batches = cases if method == "behaviour" else [[row for case in cases for row in case]] * 5
    for rows, batch in zip(cases, batches, strict=True):
        answer, ranking = scorer.score(as_json(rows)), model(method).rank(read(batch))
        case_id = rows[0]["case"]
        assert answer["case_id"] == case_id
        assert answer["score"] == pytest.approx(
            ranking.scores[ranking.log.case_ids.index_of(case_id)], abs=1e-6
        )
        assert [r["sentence"] for r in answer["reasons"]] == list(ranking.reasons(case_id))


@pytest.mark.parametrize("name", ["purchase_to_pay", "account_onboarding", "card_payments"])
def test_on_the_samples_under_their_own_headings(name, file, run):
    with open(f"sample_logs/{name}.csv", newline="") as text:  # noqa: PTH123
        rows = list(csv.DictReader(text))
    case = next(iter(rows[0]))
    ids = list(dict.fromkeys(row[case] for row in rows))[:600]
    options = ["--rows-are-cases", "--case", case] * (name == "card_payments")

    def written(wanted):
        return file(pl.DataFrame([row for row in rows if row[case] in wanted]).write_csv())

    saved = file("", "model.ctmodel")
    assert run("score", written(set(ids[:400])), *options, "--save-model", saved).code == 0
    batch = run("score", written(set(ids[390:])), *options, "--model", saved).out
    scorer = LiveScorer(load_model(saved))
    for row in list(csv.DictReader(batch.splitlines()))[::8]:
        answer = scorer.score(as_json([r for r in rows if r[case] == row["case_id"]]))
        assert answer["score"] == pytest.approx(float(row["score"]), abs=1e-6)
        assert " ".join(r["sentence"] for r in answer["reasons"]) == row["reasons"]


def test_rule_hits_equal_those_of_the_batch_and_the_rest_are_named():
    cases, rules = new_cases(), parse_rules(RULES)
    scorer = LiveScorer(model(), rules)
    answers = [scorer.score(as_json(rows)) for rows in cases]
    batch = check_rules(read([row for case in cases for row in case]), rules[:3])
    live = {(h["rule"], a["case_id"], h["evidence"]) for a in answers for h in a["rule_hits"]}
    assert live == set(batch[["rule", "case_id", "evidence"]].itertuples(index=False, name=None))
    assert {rule for rule, _, _ in live} == {"Not checked", "Large", "Heavy"}
    assert [rule["rule"] for rule in answers[0]["rules_not_evaluated"]] == ["Rare route"]


def test_a_mistyped_rule_is_refused_at_the_start():
    with pytest.raises(InputError, match="Chek"):
        LiveScorer(model(), parse_rules(RULES.replace(b'"Check"', b'"Chek"')))


def test_a_program_s_account_is_known_from_the_training():
    rows = [row | {"resource": "night"} if row["weight"] > 45 else row for row in payment_rows()]
    with warnings.catch_warnings(action="ignore"):
        log = read_log(pl.DataFrame(rows), system_accounts="night")
    rule = b'[[rule]]\nkind = "same_person"\nfirst = "Order"\nsecond = "Pay"'
    scorer = LiveScorer(reloaded(rank_cases(log)), parse_rules(rule))
    for who, hits in (("night", 0), ("O1", 1)):
        case = [row | {"resource": who} for row in new_cases()[5]]
        assert len(scorer.score(as_json(case))["rule_hits"]) == hits


@pytest.mark.parametrize(
    "spelled",
    [
        lambda row: {name.upper(): value for name, value in row.items()},
        lambda row: {name: value and f" {value} " for name, value in row.items()},
        lambda row: row | {"amount": f"€ {row['amount']:,.2f}", "remark": "not read"},
        lambda row: {"case_id" if name == "case" else name: value for name, value in row.items()},
        lambda row: {name: value for name, value in row.items() if name != "fraud"},
    ],
)
def test_other_spellings_give_the_same_score(spelled):
    rows, scorer = new_cases()[5], LiveScorer(model())
    assert (
        scorer.score(as_json([spelled(row) for row in reversed(rows)]))["score"]
        == scorer.score(as_json(rows))["score"]
    )


def test_a_json_number_is_one_whatever_the_decimal_mark_of_text():
    rows = [row | {"amount": 1.234, "weight": 5.678} for row in new_cases()[5]]
    with_commas = LiveScorer(model(), options=ReadSettings(decimal=","))
    assert with_commas.score(as_json(rows)) == LiveScorer(model()).score(as_json(rows))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"activity": None}, "Event 1: no activity"),
        ({"case": "other"}, "2 cases"),
        ({"amount": "much"}, "Event 1: “much” in “amount”"),
        ({"time": "soon"}, "“soon”"),
        ({"time": "01/02/2024 10:00"}, "more than one way"),
        ({"weight": "heavy"}, "“weight” takes numbers"),
        ({"weight": float("nan")}, "NaN is no JSON number"),
        ({"AMOUNT": 3}, "Two fields"),
        (dict.fromkeys(map(str, range(MAX_FIELDS)), 1), "limit of 200 fields"),
    ],
)
def test_a_faulty_event_is_refused_by_name(change, message):
    first, *rest = new_cases()[6]
    with pytest.raises(InputError, match=message):
        LiveScorer(model()).score(as_json([first | change, *rest, rest[-1]]))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "not valid JSON"),
        ('{"events": [', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ('{"events": []}', "no list of events"),
        ('{"events": [1]}', "no list of events"),
        ('{"events": [{}]}', "no events"),
        ('{"events": [{"case": 1}]}', "lack “time”"),
        (as_json([{"case": 1}] * (MAX_EVENTS + 1)), "limit of 1,000 events"),
    ],
    ids=range(8),
)
def test_a_faulty_request_is_refused_by_name(body, message):
    with pytest.raises(InputError, match=message):
        LiveScorer(model()).score(body)


def test_a_field_that_the_model_reads_cannot_be_left_out():
    rows = [{k: v for k, v in row.items() if k != "device_id"} for row in new_cases()[5]]
    with pytest.raises(InputError, match=r"lack “device_id”.* with null"):
        LiveScorer(model()).score(as_json(rows))


@pytest.mark.parametrize(("spelled", "sent"), [("007", 7), ("True", True)])
def test_a_code_that_json_cannot_spell_must_come_as_text(spelled, sent):
    rows = [row | {"channel": spelled} if row["fraud"] else row for row in payment_rows()]
    scorer, case = LiveScorer(reloaded(rank_cases(read(rows)))), new_cases()[5]
    with pytest.raises(InputError, match=f"Send “channel” as text.*“{spelled}”"):
        scorer.score(as_json([row | {"channel": sent} for row in case]))
    assert not scorer.score(as_json([row | {"channel": spelled} for row in case]))["notices"]
    assert scorer.score(as_json([row | {"channel": "fax"} for row in case]))["notices"] == [
        "“channel”: 1 value that the model has never seen (“fax”)."
    ]


def test_an_unreadable_amount_gets_no_advice_for_files():
    with pytest.raises(InputError, match=r"^“abc” in “amount” cannot be read\.$"):
        LiveScorer(model()).score(as_json([row | {"amount": "abc"} for row in new_cases()[5]]))


def test_a_model_without_its_columns_says_what_to_do():
    with pytest.raises(InputError, match="Save it again"):
        LiveScorer(load_model(MODELS[0]))
