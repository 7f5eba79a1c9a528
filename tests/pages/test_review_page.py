import pytest
from streamlit.testing.v1 import AppTest

from core import InputError, Verdicts
from core.workspace.database import Database

LOG = "case_id,activity,amount\n" + "".join(f"c{n},Pay,{100 + n**3}\n" for n in range(12))


@pytest.fixture
def stored(workspace, file):
    return workspace.add(file(LOG))


@pytest.fixture
def verdicts(workspace, stored):
    return Verdicts(workspace, stored)


@pytest.fixture
def visit(stored):
    def open_page(reviewer, name="review", tab="Next case", **address):
        page = AppTest.from_string(f"from pages.{name} import show; show()", default_timeout=30)
        page.query_params.update({"log": stored.id, **address})
        page.session_state["reviewer"] = reviewer
        page.session_state["review tab"] = tab
        assert not page.run().exception
        return page

    return open_page


def named(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def press(page, label):
    assert not named(page.button, label).click().run().exception


def shown(page):
    return page.subheader[0].value.removeprefix("Case ")


def words(page):
    return " ".join(text.value for text in page.markdown)


def test_a_verdict_brings_the_next_case_and_undo_brings_it_back(visit, verdicts):
    page = visit("")
    named(page.text_input, "Your name").set_value("A")
    press(page, "Start reviewing")
    first = shown(page)
    named(page.text_input, "Note").set_value("Ask why")
    press(page, "Key item")
    assert verdicts.standings()[first].opinions[0].note == "Ask why"
    assert (shown(page) != first, named(page.text_input, "Note").value) == (True, "")
    assert "1 of the last 1" in words(page)
    press(page, "Undo")
    assert (shown(page), named(page.text_input, "Note").value) == (first, "Ask why")
    press(page, "Skip")
    assert (shown(page) != first, verdicts.standings()) == (True, {})

    named(page.number_input, "Budget, in cases").set_value(1).run()
    press(page, "Unsure")
    assert "budget is reached" in page.success[0].value
    press(page, "Review 20 more")
    named(page.toggle, "Similar cases").set_value(True)
    named(page.toggle, "What it has learned").set_value(True).run()
    assert len(page.dataframe[0].value) == 5


def test_a_second_opinion_is_blind_and_a_disagreement_is_listed(visit):
    one, other = visit("A"), visit("B")
    case = shown(one)
    assert shown(other) != case == shown(visit("a"))
    named(one.text_input, "Note").set_value("Secret")
    named(one.checkbox, "Ask for a second opinion").check()
    press(one, "Key item")
    press(other, "Not a key item")
    assert shown(other) == case
    assert "Secret" not in words(other)
    assert "1 key item" not in words(other)
    assert not visit("B", tab="Key items").dataframe
    press(other, "Not a key item")
    disagreements = visit("B", tab="Reviewers").dataframe[2].value
    found = disagreements[["case_id", "verdict", "confidence"]].to_numpy().tolist()
    assert found == [[case, "disputed", 0.5]]


def test_a_key_item_gets_its_outcome(visit, verdicts):
    verdicts.record("c3", "key item", reviewer="A")
    page = visit("B", tab="Key items")
    named(page.radio, "Outcome").set_value("confirmed")
    named(page.number_input, "Error amount").set_value(12.5)
    named(page.text_input, "Reference to the evidence").set_value("W-4")
    press(page, "Save outcome")
    saved = verdicts.standings()["c3"].follow_up
    assert (saved.outcome, saved.error_amount, saved.evidence) == ("confirmed", 12.5, "W-4")


def test_a_verdict_that_cannot_be_saved_keeps_its_case_and_note(visit, monkeypatch):
    def refuse(database):
        raise InputError("The disk is full")

    page = visit("A")
    case = shown(page)
    monkeypatch.setattr(Database, "transaction", refuse)
    named(page.text_input, "Note").set_value("Ask why")
    press(page, "Key item")
    assert page.error[0].value == "The disk is full"
    assert (shown(page), named(page.text_input, "Note").value) == (case, "Ask why")
    assert "Saved" not in words(page)


def test_the_case_page_takes_a_verdict_and_only_then_shows_the_others(visit, verdicts):
    verdicts.record("c3", "key item", reviewer="A", note="Secret")
    page = visit("B", "case", case="c3")
    assert "Secret" not in words(page)
    press(page, "Key item")
    press(page, "Key item")
    assert "Secret" in words(page)
    assert [entry.reviewer for entry in verdicts.history()] == ["A", "B"]
