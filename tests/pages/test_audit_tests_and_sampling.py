import pytest
from streamlit.testing.v1 import AppTest

from core import Samples
from core.server.team import Member

SCRIPT = """
from pages.widgets.{0}.view import show_{0}
from pages.widgets.filters.bar import require_view
show_{0}(require_view())
"""
ROWS = [f"{2 * n},Pay,2024-03-04,{100 * (n % 90 + 1)},V{n % 3}" for n in range(120)]
PAYMENTS = "\n".join(["case_id,activity,timestamp,amount,vendor", *ROWS])


@pytest.fixture
def view(workspace, file):
    def opened(name, content):
        page = AppTest.from_string(SCRIPT.format(name), default_timeout=60)
        page.query_params["log"] = workspace.add(file(content)).id
        return page.run()

    return opened


def click(page, label):
    next(button for button in page.button if button.label.startswith(label)).click().run()


def test_every_test_shows_a_table(view):
    page = view("audit_tests", PAYMENTS)
    assert page.metric[2].value == "Too few amounts"
    for test in ("Duplicates", "Round amounts", "Gaps in numbers", "Strata"):
        page.session_state["audit test"] = test
        assert len(page.run().dataframe[0].value)


def test_a_log_without_amounts_says_what_it_needs(view):
    assert "needs amounts" in view("audit_tests", "case_id,activity\n1,Pay\n").info[0].value


def test_a_sample_is_concluded_only_once_every_case_has_a_result(view):
    page = view("sampling", PAYMENTS)
    click(page, "Draw the sample")
    assert page.info[0].value.startswith("No conclusion yet")
    click(page, "Record no error")
    assert "within the tolerable" in page.success[0].value


def test_entries_that_arrive_together_are_all_saved_and_spare_a_colleagues(view, workspace):
    page = view("sampling", PAYMENTS)
    click(page, "Draw the sample")
    samples = Samples(workspace, workspace.open(workspace.entries()[0].id))
    (entry,) = samples.entries()
    first, second, third = samples.open(entry).selected["case_id"][:3]
    page.number_input[0].set_value(5)
    page.number_input[1].set_value(0).run()
    assert samples.errors(entry) == {first: 5, second: 0}

    samples.record(entry, {first: 7}, reviewer="Auditor 2")
    page.number_input[2].set_value(9).run()
    page.number_input[1].set_value(None).run()
    assert samples.errors(entry) == {first: 7, third: 9}
    assert page.number_input[0].value == 7


@pytest.mark.parametrize(("name", "usable"), [("sampling", []), ("rules", ["As text"])], ids=str)
def test_a_viewer_can_press_nothing_that_stores(view, monkeypatch, name, usable):
    viewer = Member("Viewer", "viewer@example.org", is_reviewer=False)
    monkeypatch.setattr("pages.widgets.access.signed_in", lambda: viewer)
    buttons = view(name, PAYMENTS).button
    assert {button.label for button in buttons if not button.disabled} == {"Filter", *usable}
