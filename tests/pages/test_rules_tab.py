import pytest
from streamlit.testing.v1 import AppTest

from core import MissingStep, Rule
from core.workspace.rules import store_rules, stored_rules
from pages.widgets.rules.wording import KIND_TITLES
from tests.core.conditions.test_filters import EXAMPLES, LOG

RULE = Rule("Paid, not approved", MissingStep("Pay", "Approve"))


@pytest.fixture
def log_id(workspace, file):
    log_id = workspace.add(file(LOG)).id
    store_rules(workspace, log_id, [RULE])
    return log_id


def opened(name, **address):
    page = AppTest.from_string(f"from pages.{name} import show; show()", default_timeout=60)
    page.query_params.update(address)
    return page.run()


def click(page, label):
    return next(button for button in page.button if button.label == label).click().run()


def test_a_rule_lists_its_hits_and_its_removal_can_be_undone(workspace, log_id):
    page = opened("audit", log=log_id)
    assert page.dataframe[1].value["case_id"].tolist() == ["2"]
    assert "no rules yet" in click(page, "Remove").info[0].value
    click(page, "Undo the removal")
    assert stored_rules(workspace, log_id) == (RULE,)


def test_hits_show_in_the_ranking_and_on_the_case(log_id):
    listed = opened("ranking", log=log_id).dataframe[0].value
    assert dict(zip(listed.case_id, listed.rules, strict=True)) == {
        "1": "",
        "2": RULE.name,
        "3": "",
    }
    shown = opened("case", log=log_id, case="2").markdown
    assert any("but no “Approve”" in text.value for text in shown)


def test_the_form_gives_back_every_kind_of_saved_condition(workspace, log_id):
    def forms(log, saved):
        import streamlit as st

        from pages.widgets.rules.inputs import condition_inputs

        st.session_state["read"] = [
            condition_inputs(log, c, key=str(n)) for n, c in enumerate(saved)
        ]

    saved = list({condition.kind: condition for condition, _ in EXAMPLES}.values())
    page = AppTest.from_function(
        forms, args=(workspace.open(log_id).log, saved), default_timeout=60
    )
    assert page.run().session_state["read"] == saved
    assert KIND_TITLES.keys() < {condition.kind for condition in saved}
