import pytest
from streamlit.testing.v1 import AppTest

from core import KeepActivities, LacksActivity, Marks, VariantFrequency
from core.workspace.filter_sets import store_filters

ROUTES = [*["ABC"] * 6, "AC", "ACC", "ABCX"]


@pytest.fixture
def open_page(workspace, file):
    def opened(routes=ROUTES, *, tab="Deviations", view=()):
        rows = (f"{case},{step}\n" for case, route in enumerate(routes) for step in route)
        page = AppTest.from_string("from pages.variants import show; show()", default_timeout=30)
        page.query_params["log"] = log_id = workspace.add(
            file(f"case,activity\n{''.join(rows)}")
        ).id
        if view:
            page.query_params["view"] = store_filters(workspace, log_id, view)
        page.session_state["variants tab"] = tab
        assert not page.run().exception
        return page

    return opened


def press(page, label):
    return next(button for button in page.button if button.label == label).click().run()


def test_a_deviation_leads_to_its_cases_and_keeps_its_mark(open_page):
    page = open_page()
    assert page.dataframe[0].value["Deviation"].tolist() == ["skips B", "adds X", "repeats C"]
    assert page.dataframe[1].value["case_id"].tolist() == ["6", "7"]
    page.radio[-1].set_value("follow up")
    page.text_area[0].set_value("Ask purchasing")
    press(page, "Save")

    later = open_page(view=(LacksActivity("X"),))
    assert later.dataframe[0].value["Mark"].tolist() == ["⚑ Follow up ✎", ""]
    assert open_page(tab="Marks").dataframe[0].value["Note"].tolist() == ["Ask purchasing"]


def test_rare_cases_in_view_are_still_set_against_the_common_ones(open_page):
    rare = VariantFrequency(max_cases=1)
    listed = open_page(view=(rare,)).dataframe[0].value
    assert listed[["Deviation", "Cases", "Share"]].to_numpy().tolist() == [
        ["skips B", 2, "67%"],
        ["adds X", 1, "33%"],
        ["repeats C", 1, "33%"],
    ]
    cut = open_page(view=(rare, KeepActivities(("A", "B", "X")))).dataframe[0].value
    assert cut["Deviation"].tolist() == ["stops before B", "adds X"]


def test_a_viewer_cannot_mark(open_page, monkeypatch):
    monkeypatch.setattr("pages.widgets.access._needs_sign_in", True)
    monkeypatch.setattr("pages.widgets.access.signed_in", lambda: None)
    buttons = {button.label: button for button in open_page().button}
    assert buttons["Save"].disabled
    assert "Accept 1 common variant" not in buttons


def test_the_common_variants_are_accepted_in_one_click(open_page, workspace):
    page = press(open_page(), "Accept 1 common variant")
    marks = Marks(workspace, workspace.open(workspace.entries()[0].id))
    assert marks.accepted_variants() == (("A", "B", "C"),)
    assert open_page(tab="Variants").dataframe[0].value["Mark"].tolist()[-1] == "✓ Accepted"
    press(page, "Reopen 1 common variant")
    assert marks.all() == {}


def test_a_log_of_one_event_says_what_there_is(open_page):
    assert "No rare variant" in open_page(["A"]).info[0].value
    listed = open_page(["A"], tab="Variants").dataframe[0].value
    assert listed["Difference"].tolist() == ["is the only variant"]
