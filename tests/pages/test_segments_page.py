import pytest
from streamlit.testing.v1 import AppTest

ROWS = [f"c{n},Pay,{100 + n},no" for n in range(45)]
ROWS += [f"r{n},Refund,{9000 + n},yes" for n in range(15)]


@pytest.fixture
def page(workspace, file):
    log_id = workspace.add(file("\n".join(["case_id,activity,amount,fraud", *ROWS]))).id
    page = AppTest.from_string("from pages.segments import show; show()", default_timeout=60)
    page.query_params["log"] = log_id
    return page.run()


def test_the_segment_with_the_findings_comes_first_and_becomes_a_filter(page):
    assert page.dataframe[0].value["cases"].tolist() == [15, 45]
    next(button for button in page.button if button.label.startswith("Filter to")).click().run()
    assert "view" in page.query_params
    assert page.dataframe[0].value["in_view"].tolist() == [15]


def test_every_tab_shows_a_result(page):
    for tab in ("Broad to fine", "Map", "Outliers", "How good are they?", "Rules"):
        page.session_state["segments tab"] = tab
        assert not page.run().exception
        assert page.dataframe or page.get("plotly_chart")
