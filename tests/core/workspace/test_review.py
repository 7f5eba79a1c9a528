import math
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score

from core import InputError, Review, Verdicts, label_by_verdicts, rank_cases, read_log
from core.features.encoding import encode_cases
from core.features.labels import case_labels
from core.workspace.history import VERDICTS, Entry, standings
from core.workspace.review_desk import CLAIM_SECONDS, Desk
from core.workspace.reviewer_agreement import krippendorff_alpha, reviewer_agreement

pytestmark = pytest.mark.filterwarnings("ignore::core.reading.importer.ImportNotice")
YES, NO = "key item", "not a key item"
LOG = "case_id,activity,timestamp,amount,currency,fraud\n" + "".join(
    f"{n:03},{step},2024-03-{n % 28 + 1:02}T{hour}:00:00,{n * 10},{'USD' if n % 2 else 'EUR'},no\n"
    for n in range(1, 41)
    for step, hour in (("Order", 10), ("Pay", 11))
)


@pytest.fixture
def stored(workspace, file):
    return workspace.add(file(LOG))


@pytest.fixture
def verdicts(workspace, stored):
    return Verdicts(workspace, stored)


@pytest.fixture
def review(stored, verdicts):
    return lambda: Review(rank_cases(stored.log), verdicts)


@pytest.fixture
def judged(verdicts, review):
    for case, error in (("001", 5.5), ("002", 7), ("003", 1), ("004", None)):
        verdicts.record(case, YES, reviewer="A", note="=1+1")
        outcome = "confirmed" if error else "cleared"
        verdicts.record_outcome(case, outcome, reviewer="A", error_amount=error, evidence="W-1")
    verdicts.record("005", NO, reviewer="A")
    return review()


def test_the_tally_keeps_currencies_apart_and_says_what_a_scope_leaves_out(
    stored, verdicts, judged
):
    tally = judged.tally
    assert (tally.reviewed, tally.key_items, tally.errors) == (5, 4, {"EUR": 7, "USD": 6.5})
    part = Review(rank_cases(stored.log.keep_cases(np.arange(40) >= 2)), verdicts)
    assert sorted(part.key_items()["case_id"]) == ["003", "004"]
    assert "2 reviewed cases, with 2 key items" in part.notice


def test_the_command_writes_the_key_items_in_each_format(run, tmp_path, judged):
    log = tmp_path / "log.csv"
    for name in ("k.csv", "k.xlsx", "k.xes"):
        assert run("verdicts", log, "-o", tmp_path / name).code == 0
    text = pl.read_csv(tmp_path / "k.csv", infer_schema=False).sort("case_id")
    book = pl.read_excel(tmp_path / "k.xlsx").sort("case_id")
    columns = ("case_id", "outcome", "error_amount", "evidence", "notes")
    assert text.select(columns).row(0) == ("001", "confirmed", "5.5", "W-1", "'=1+1")
    assert book.select(columns).row(0) == ("001", "confirmed", 5.5, "W-1", "=1+1")
    assert read_log(tmp_path / "k.xes").case_ids.to_list() == ["001", "002", "003", "004"]
    assert run("verdicts", log, "--content", "history").out.count("\n") == 1 + 9
    assert "--case" in run("verdicts", log, "--case", "amount", "--amount", "").err
    assert run("verdicts", log, "-o", tmp_path / "k.pdf").code == 2
    assert "holds no log" in run("verdicts", tmp_path / "k.xes").err


def test_an_empty_review_writes_headings_but_no_log(tmp_path, review):
    review().write(tmp_path / "k.csv")
    review().write(tmp_path / "all.csv", "log")
    assert (tmp_path / "k.csv").read_text().startswith("case_id,rank,score,reasons,amount")
    assert pl.read_csv(tmp_path / "all.csv")["review_verdict"].null_count() == 80
    with pytest.raises(InputError, match="no key items"):
        review().write(tmp_path / "k.xes")


@pytest.mark.filterwarnings("ignore:.*formula")
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.xes"])
@pytest.mark.parametrize("settings", [{}, {"outcomes": (), "amount": ""}])
def test_an_enriched_log_brings_no_result_back_as_evidence(tmp_path, judged, name, settings):
    judged.write(tmp_path / name, "log")
    again = read_log(tmp_path / name, **settings)
    added = {c for c in again.attributes.columns if "review_" in c or "case_" in c}
    assert len(added) >= 12
    assert added <= again.roles.never_evidence
    assert not added & {feature.column for feature in encode_cases(again).features}
    assert again.roles.amount == settings.get("amount", "amount") or again.roles.amount is None
    error = next(column for column in added if "error" in column)
    assert again.attributes[error].cast(pl.Float64).to_list()[:4] == [5.5, 5.5, 7, 7]


def test_verdicts_train_the_random_forest(stored, verdicts):
    assert np.isnan(case_labels(label_by_verdicts(stored.log, verdicts))).all()
    for n in (*range(1, 8), *range(31, 38)):
        verdicts.record(f"{n:03}", YES if n > 30 else NO, reviewer="A")
    verdicts.record("020", "unsure", reviewer="A")
    labelled = label_by_verdicts(stored.log, verdicts)
    assert case_labels(labelled)[[0, 19, 30]] == pytest.approx([0, math.nan, 1], nan_ok=True)
    assert "fraud" in labelled.roles.never_evidence
    scores = rank_cases(labelled, method="random-forest").scores
    assert scores[30:].mean() > scores[:10].mean()


def test_alpha_matches_the_example_in_krippendorff_2011():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = ["".join(unit).replace(".", "") for unit in zip(*observers, strict=True)]
    assert krippendorff_alpha(units) == pytest.approx(0.743, abs=0.0005)
    assert math.isnan(krippendorff_alpha(["11", "11", "2"]))


def test_kappa_matches_scikit_learn():
    draw = random.Random(0)
    given = {name: draw.choices(VERDICTS, [5, 3, 1], k=60) for name in "AB"}
    history = [
        Entry(id=f"{name}{n}", case_id=str(n), reviewer=name, at="2024-01-01T00:00Z", verdict=said)
        for name in given
        for n, said in enumerate(given[name])
    ]
    (pair,) = reviewer_agreement(standings(history).values()).pairs
    assert pair.kappa == pytest.approx(cohen_kappa_score(*given.values()))


def test_people_get_different_cases_until_a_claim_expires(workspace, stored, review):
    now, among = [0.0], np.ones(40, dtype=bool)
    desk = Desk(workspace, stored, clock=lambda: now[0])
    first = desk.next_case(review(), "A", among=among)
    with ThreadPoolExecutor(4) as pool:
        won = list(pool.map(lambda name: desk.claim(stored.log.case_ids[first], name), "ABCD"))
    assert sum(won) == 1
    assert desk.next_case(review(), "ABCD"[won.index(True)], among=among) == first
    assert desk.next_case(review(), "E", among=among) != first
    now[0] += CLAIM_SECONDS
    assert desk.next_case(review(), "E", among=among) == first
    assert desk.claim(stored.log.case_ids[first], "E")


def test_a_judged_case_comes_back_only_for_a_second_opinion(workspace, stored, verdicts, review):
    def case_for(name, **mode):
        among = np.ones(40, dtype=bool)
        return Desk(workspace, stored).next_case(review(), name, among=among, new=False, **mode)

    verdicts.record("001", NO, reviewer="A")
    verdicts.record("002", YES, reviewer="A", asks_second_opinion=True)
    assert (case_for("A"), case_for("B")) == (None, 1)
    verdicts.record("002", NO, reviewer="B")
    assert (case_for("B"), case_for("C"), case_for("B", second_opinions=True)) == (None, None, 0)


def test_the_command_ranks_the_stored_log_by_the_labels_that_it_is_given(run, file, stored):
    labels = "case_id,fraud\n" + "".join(f"{n:03},{int(n > 30)}\n" for n in range(1, 41))
    options = ("--labels", file(labels, "labels.csv"), "--method", "random-forest")
    done = run("verdicts", file(LOG), *options, "--content", "log")
    assert done.code == 0
    first = pl.read_csv(done.out.encode()).filter(pl.col("case_rank") <= 5)
    assert first["case_id"].min() > 30


def test_the_command_names_a_file_that_is_not_there(run, tmp_path):
    result = run("verdicts", tmp_path / "absent.csv")
    assert (result.code, "was not found" in result.err) == (2, True)
