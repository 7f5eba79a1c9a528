import pytest
from streamlit.testing.v1 import AppTest

from core import HasActivity, LacksActivity
from core.samples import SAMPLES
from core.workspace.filter_sets import store_filters

FORM = """
import streamlit as st
from pages.widgets.filters.form import condition_form
from pages.widgets.session import require_log

log = require_log().log
if condition := condition_form(log, key="filter"):
    st.json(condition.cases(log).tolist())
"""


@pytest.fixture
def ranking_page(workspace):
    def opened(*view):
        page = AppTest.from_string("from pages.ranking import show; show()", default_timeout=30)
        page.query_params["log"] = log_id = workspace.add(SAMPLES[0].path).id
        if view:
            page.query_params["view"] = store_filters(workspace, log_id, view)
        return page.run()

    return opened


def click(page, label):
    return next(button for button in page.button if button.label.startswith(label)).click().run()


def listed(page):
    return page.dataframe[-1].value.set_index("case_id")


def test_a_view_keeps_ranks_until_it_becomes_the_scope(ranking_page):
    everything = listed(ranking_page())
    page = ranking_page(HasActivity("Second approval"))
    in_view = listed(page)
    shared = in_view.index.intersection(everything.index)
    assert len(shared)
    assert in_view.loc[shared, ["rank", "score"]].equals(everything.loc[shared, ["rank", "score"]])
    assert in_view["rank"].max() > 20

    click(page, "Make this the scope")
    assert listed(page)["rank"].tolist() == list(range(1, 21))
    assert listed(click(page, "**Scope:** Has")).equals(everything)


def test_the_form_offers_the_kinds_of_rule(workspace, file):
    log = "case,activity,user\n1,Order,ann\n1,Pay,ann\n2,Order,ann\n2,Pay,bob\n"
    page = AppTest.from_string(FORM, default_timeout=30)
    page.query_params["log"] = workspace.add(file(log)).id
    page.run().selectbox(key="filter kind").set_value("rule").run()
    page.multiselect[0].set_value(["Order"])
    page.multiselect[1].set_value(["Pay"]).run()
    assert page.json[0].value == "[true, false]"


def test_a_filter_that_leaves_nothing_can_be_undone(ranking_page):
    page = ranking_page(HasActivity("Approve order"), LacksActivity("Approve order"))
    assert "No case passes" in page.warning[0].value
    assert len(listed(click(page, "Undo the last filter"))) == 20
