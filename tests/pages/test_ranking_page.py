import pytest
from streamlit.testing.v1 import AppTest

from core import HasActivity, Rule
from core.workspace.rules import store_rules

PAGE = "from pages.ranking import show; show()"


@pytest.fixture
def opened(workspace, tmp_path):
    def open_page(rows, **address):
        path = tmp_path / "log.csv"
        path.write_text("\n".join(["case_id,activity,amount,fraud", *rows]))
        page = AppTest.from_string(PAGE, default_timeout=30)
        page.query_params.update(log=workspace.add(path).id, **address)
        page.run()
        assert not page.exception
        return page

    return open_page


def listed(page):
    return next(table.value for table in page.dataframe if "rank" in table.value)


def test_the_first_page_lists_the_odd_case_first_with_its_facts(opened):
    rows = [f"c{n},Pay,{100 + n},no" for n in range(45)] + ["odd,Pay,9000.5,yes"]
    table = listed(opened(rows, method="no such method"))
    assert table["rank"].tolist() == list(range(1, 21))
    assert table.loc[0, ["case_id", "amount", "label"]].tolist() == ["odd", "9,000.50", "Yes"]
    assert table.loc[0, "reasons"].startswith("The amount is 9,000.50")


def test_a_log_of_one_case_says_that_its_order_means_nothing(opened):
    page = opened(["c1,Pay,5,"])
    assert "same score" in page.info[0].value
    assert listed(page)["case_id"].tolist() == ["c1"]


def test_the_list_follows_the_capacity_and_the_kind_of_reason(opened):
    page = opened([f"c{n},Pay,100,no" for n in range(90)] + ["odd,Pay,9000,yes"])
    page.number_input(key="list top").set_value(3).run()
    assert len(listed(page)) == 3
    page.selectbox(key="list cuts_by_amount").set_value(True).run()
    page.number_input(key="list percent").set_value(51).run()
    assert len(listed(page)) == 3  # 9,200 of 18,000
    page.multiselect(key="list kinds").select("amount").run()
    assert listed(page)["case_id"].tolist() == ["odd"]
    assert any("with 50\\% of the amount" in text.value for text in page.markdown)


def test_the_list_is_set_against_the_labelled_cases_only(opened):
    rows = [f"c{n},Pay,100,{'no' if n else ''}" for n in range(20)] + ["odd,Pay,9000,yes"]
    page = opened(rows).number_input(key="list top").set_value(3).run()
    assert listed(page)["case_id"].tolist() == ["odd", "c0", "c1"]
    words = " ".join(text.value for text in page.markdown).replace("\\", "")
    assert "1 of its 2 labelled cases, where a random pick would hit 5.0%" in words


def test_downloads_name_the_rules_that_hit_each_case(opened, workspace, monkeypatch):
    files = {}
    monkeypatch.setattr(
        "pages.ranking.download_csv", lambda label, make, *_, **__: files.update({label: make()})
    )
    page = opened([f"c{n},Pay,100,no" for n in range(20)] + ["odd,Refund,9000,yes"])
    assert "rules" not in files["This list"].columns
    rules = [Rule(name, HasActivity("Refund")) for name in ("Refunded", "Again")]
    store_rules(workspace, workspace.entries()[0].id, rules)
    page.run()
    for label in ("This list", "Ranking, with reasons"):
        hit = files[label].filter(files[label]["rules"] != "")
        assert hit.select("case_id", "rules").rows() == [("odd", "Refunded; Again")]
