import pytest
from streamlit.testing.v1 import AppTest

LOG = """order,step,who,when,lifecycle,amount
1,Pay,u1,2024-01-01,start,5
1,Pay,u1,2024-01-02,complete,7
1,pay,u2,2024-01-03,complete,9
,Pay,u1,2024-01-02,complete,1
"""


@pytest.fixture
def page(workspace, file):
    app = AppTest.from_string("from app import main; main()", default_timeout=30)
    app.query_params["log"] = workspace.add(file(LOG)).id
    return app.run()


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def on_tab(page, title):
    page.session_state["load tab"] = title
    return page.run()


def figures(page):
    assert not page.exception
    return {metric.label.strip(): metric.value for metric in page.metric}


def test_the_page_asks_which_amount_counts(page):
    assert figures(page)["Total amount"] == "9"
    page.radio[0].set_value("sum").run()
    assert (figures(page)["Total amount"], len(page.radio)) == ("16", 0)


def test_roles_and_lifecycle_can_be_changed(page):
    on_tab(page, "Columns")
    labelled(page.selectbox, "Starts and completions").set_value("all")
    labelled(page.selectbox, "Amount").set_value(None)
    labelled(page.button, "Apply").click()
    on_tab(page, "Columns")
    assert figures(on_tab(page, "Overview")).keys().isdisjoint({"Total amount"})
    assert figures(page)["Events"] == "3"


def test_rows_are_reconciled_and_lookalikes_merged(page):
    on_tab(page, "Rows and data quality")
    assert page.dataframe[0].value["Rows"].tolist() == ["2", "1", "1", "4"]
    assert page.dataframe[1].value[["row", "reason"]].to_numpy().tolist() == [[5, "No case id"]]
    labelled(page.button, "Merge them").click()
    on_tab(page, "Rows and data quality")
    assert figures(on_tab(page, "Overview"))["Activities"] == "1"


def test_a_viewer_can_neither_load_nor_delete(workspace, file, monkeypatch):
    monkeypatch.setattr("pages.widgets.access._needs_sign_in", True)
    monkeypatch.setattr("pages.widgets.access.signed_in", lambda: None)
    page = AppTest.from_string("from pages.load import show; show()", default_timeout=30)
    page.query_params["log"] = workspace.add(file(LOG)).id
    assert page.run().radio[0].disabled
    for tab in ("Columns", "Rows and data quality", "Saved work"):
        assert not on_tab(page, tab).get("file_uploader")
        assert [button.label for button in page.button] == ["log\\.csv"]
