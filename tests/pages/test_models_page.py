import pytest
from streamlit.testing.v1 import AppTest

from core import HasActivity, LacksActivity
from core.workspace.filter_sets import store_filters

ROWS = [f"c{n},Pay,{100 + n},no" for n in range(45)] + ["odd,Refund,9000.5,yes"]


@pytest.fixture
def opened(workspace, file):
    def open_page(rows=ROWS, fit_on=()):
        log_id = workspace.add(file("\n".join(["case_id,activity,amount,fraud", *rows]))).id
        page = AppTest.from_string("from pages.models import show; show()", default_timeout=30)
        page.query_params.update(log=log_id, fit=store_filters(workspace, log_id, fit_on) or "")
        assert not page.run().exception
        return page

    return open_page


def test_the_detectors_agree_on_the_odd_case_and_it_is_a_hit(opened):
    favourites, hits = (table.value for table in opened().dataframe)
    assert favourites.loc[0, ["case_id", "votes", "ecod"]].tolist() == ["odd", 3, 1]
    assert hits["Findings"].tolist() == ["1 of 23"] * 3


def test_the_address_names_the_cases_to_learn_from(opened):
    page = opened(fit_on=(LacksActivity("Refund"),))
    assert any(caption.value.startswith("Fitted on 45 of 46") for caption in page.caption)
    assert "fit" not in page.button(key="chip fit 0").click().run().query_params


def test_too_few_cases_to_learn_from_leave_a_way_on(opened):
    page = opened(fit_on=(HasActivity("Refund"),))
    assert ["too few" in warning.value for warning in page.warning] == [True]
    assert page.dataframe


def test_a_log_of_one_case_says_that_there_is_nothing_to_compare(opened):
    assert "no top to compare" in opened(["c1,Pay,5,"]).info[0].value
