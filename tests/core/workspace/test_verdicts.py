import math
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from core import InputError, ReadSettings, Verdicts

YES, NO = "key item", "not a key item"
LOG = "case,order,activity\n" + "".join(f"{c},{c},{step}\n" for c in range(1, 41) for step in "AB")


@pytest.fixture
def stored(workspace, file):
    return workspace.add(file(LOG), ReadSettings(case=("case",)))


@pytest.fixture
def verdicts(workspace, stored):
    return Verdicts(workspace, stored)


def test_verdicts_follow_the_source_and_the_case_column(workspace, file, verdicts):
    verdicts.record("1", YES, reviewer="A", note="Ask 'Zoë'; --")
    remapped = workspace.add(file(LOG, "copy.csv"), ReadSettings(case=("case",), lifecycle="all"))
    by_order = workspace.add(file(LOG), ReadSettings(case=("order",)))
    assert Verdicts(workspace, remapped).standings()["1"].opinions[0].note == "Ask 'Zoë'; --"
    assert Verdicts(workspace, by_order).standings() == {}


def test_row_numbers_name_other_cases_when_the_files_are_in_another_order(workspace, file):
    files, rows = (
        [file("x,y\n1,2\n", "a.csv"), file("x,y\n3,4\n", "b.csv")],
        {"rows_are_cases": True},
    )
    first, swapped = (workspace.add(each, ReadSettings(**rows)) for each in (files, files[::-1]))
    Verdicts(workspace, first).record("1", YES, reviewer="A")
    assert Verdicts(workspace, swapped).standings() == {}
    assert list(Verdicts.of_files(workspace, files, first.log, first.report).standings()) == ["1"]


def test_undo_adds_an_entry_and_brings_back_what_was_replaced(workspace, stored, verdicts):
    verdicts.record("1", YES, reviewer="A")
    second = verdicts.record("1", NO, reviewer=" a ")
    assert verdicts.standings()["1"].status == NO
    with pytest.raises(InputError, match="can undo"):
        verdicts.undo(second, reviewer="B")
    verdicts.undo(second, reviewer="A")
    verdicts.undo(second, reviewer="A")
    assert verdicts.standings()["1"].status == YES
    verdicts.undo(verdicts.last_verdict("A"), reviewer="A")
    assert (verdicts.standings(), verdicts.last_verdict("A")) == ({}, None)
    assert len(verdicts.history()) == 4
    connection = sqlite3.connect(workspace.database_path(stored))
    with pytest.raises(sqlite3.IntegrityError, match="only added to"):
        connection.execute("DELETE FROM review_history")
    connection.close()


@pytest.mark.parametrize(
    ("given", "outcome", "expected"),
    [
        ([YES], None, (YES, 1, "open", True)),
        ([YES], "cleared", (YES, 1, "cleared", False)),
        ([YES, NO], None, ("disputed", 1 / 2, "open", None)),
        ([YES, NO, NO], None, (NO, 2 / 3, None, False)),
        ([YES, NO, NO], "confirmed", (NO, 2 / 3, "confirmed", True)),
        (["unsure", YES], None, (YES, 1 / 2, "open", True)),
        (["unsure"], None, ("unsure", math.nan, None, None)),
    ],
)
def test_where_a_case_stands(verdicts, given, outcome, expected):
    for reviewer, verdict in zip("ABC", given, strict=False):
        verdicts.record("1", verdict, reviewer=reviewer)
        if outcome and reviewer == "A":
            verdicts.record_outcome("1", outcome, reviewer="A")
    case = verdicts.standings()["1"]
    found = (case.status, case.confidence, case.outcome, case.label)
    assert found == pytest.approx(expected, nan_ok=True)


def test_what_cannot_be_recorded_is_refused_and_leaves_no_trace(verdicts):
    verdicts.record("2", YES, reviewer="A")
    refusals = {
        "no case": lambda: verdicts.record("99", YES, reviewer="A"),
        "A verdict is": lambda: verdicts.record("1", "fraud", reviewer="A"),
        "reviewer's name": lambda: verdicts.record("1", YES, reviewer=" "),
        "Shorten": lambda: verdicts.record("1", YES, reviewer="A", note="x" * 2001),
        "not a key item": lambda: verdicts.record_outcome("1", "confirmed", reviewer="A"),
        "no error": lambda: verdicts.record_outcome("2", "cleared", reviewer="A", error_amount=5),
    }
    for words, attempt in refusals.items():
        with pytest.raises(InputError, match=words):
            attempt()
    assert len(verdicts.history()) == 1


def test_history_goes_there_and_back_without_duplicates(workspace, file, verdicts):
    later = Verdicts(
        workspace, workspace.add(file(LOG + "41,41,A\n"), ReadSettings(case=("case",)))
    )
    verdicts.record("1", YES, reviewer="A")
    verdicts.record_outcome("1", "confirmed", reviewer="A", error_amount=12.5, evidence="W-4")
    verdicts.record("2", YES, reviewer="A")
    later.record("2", NO, reviewer="A")
    assert later.append(verdicts.history(), origin="March") == 3
    assert later.append(verdicts.history(), origin="March") == 0
    assert later.standings()["2"].status == NO  # the later verdict, though it was stored first
    assert later.standings()["1"].follow_up == replace(verdicts.history()[1], origin="March")
    assert verdicts.append(later.history(), origin="April") == 1
    assert [entry.origin for entry in verdicts.history()] == ["", "", "", "April"]


def test_a_change_of_mind_counts_even_if_the_clock_is_behind(verdicts):
    first = verdicts.record("1", YES, reviewer="A")
    verdicts.append([replace(first, id="x", at="2999-01-01T00:00:00+02:00")], origin="Elsewhere")
    verdicts.record("1", NO, reviewer="A")
    assert verdicts.standings()["1"].status == NO


def test_writers_at_once_lose_nothing(verdicts):
    with ThreadPoolExecutor(4) as pool:
        given = list(pool.map(lambda n: verdicts.record(str(n), NO, reviewer="A"), range(1, 41)))
    assert set(verdicts.history()) == set(given)
