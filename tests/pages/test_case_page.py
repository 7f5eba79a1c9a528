import pytest
from streamlit.testing.v1 import AppTest

from core.scoring.ranking import rank_cases
from pages.widgets.capacity import ListChoice
from pages.widgets.text import plain

TABS = ("Steps", "Route", "Who did what", "Compared with all cases")
HEADER = "case_id,activity,timestamp,resource,amount\n"
ODD_ID = "![x](y) *1*"


def orders():
    routes = {f"PO-{n}": ["Order", "Approve", "Pay"] for n in range(30)}
    routes[ODD_ID] = ["Order", "Pay", "Pay", "Pay"]
    return HEADER + "".join(
        f"{case},{step},2024-01-15T1{hour}:00:00+01:00,clerk_{hour},{100 + 7 * n}\n"
        for n, (case, route) in enumerate(routes.items())
        for hour, step in enumerate(route)
    )


@pytest.fixture
def store(workspace, tmp_path):
    def add(text):
        (tmp_path / "log.csv").write_text(text)
        return workspace.add(tmp_path / "log.csv")

    return add


def opened(stored, tab="Steps", **address):
    page = AppTest.from_string("from pages.case import show; show()", default_timeout=60)
    page.query_params.update(log=stored.id, **address)
    page.session_state["case tab"] = tab
    page.run()
    assert not page.exception
    return page


def button(page, label):
    return next(button for button in page.button if button.label == label)


def test_the_top_case_opens_from_the_offer_and_next_follows_the_ranking(store):
    stored = store(orders())
    second = rank_cases(stored.log).top(2)["case_id"][1]
    page = opened(stored)
    page.button(key="offer 0").click().run()
    assert page.title[0].value == plain(f"Case {ODD_ID}")
    assert page.dataframe[0].value["Source row"].tolist() == [92, 93, 94, 95]
    assert page.dataframe[0].value["Time"][0] == "Mon 15 Jan 2024, 10:00:00 +01:00"
    assert button(page, "Previous").disabled
    button(page, "Next").click().run()
    assert page.title[0].value == plain(f"Case {second}")


def test_search_opens_one_match_lists_several_and_says_when_there_is_none(store):
    page = opened(store(orders()), case="gone")
    assert "no case “gone”" in page.warning[0].value
    page.text_input(key="case search").input("po-2").run()
    assert "11 cases" in page.markdown[0].value
    page.text_input(key="case search").input("zzz").run()
    assert "No case has “zzz”" in page.warning[0].value
    page.text_input(key="case search").input("PO-2").run()
    assert page.title[0].value == plain("Case PO-2")


def test_the_route_table_says_how_many_cases_take_each_path(store):
    table = opened(store(orders()), "Route", case=ODD_ID).dataframe[0].value
    assert table[["source", "target", "count", "log_cases"]].to_numpy().tolist() == [
        ["Order", "Pay", 1, "1 (3.2%)"],
        ["Pay", "Pay", 2, "1 (3.2%)"],
    ]


def test_the_comparison_starts_with_the_feature_behind_the_first_reason(store):
    page = opened(store(orders()), TABS[-1], case=ODD_ID)
    assert "[Reason 1] Times “Pay” occurs: **3**" in page.tabs[-1].markdown[0].value
    assert "The highest of 31 cases" in page.tabs[-1].markdown[0].value


@pytest.mark.parametrize(
    "text",
    [HEADER + "1,Pay,2024-01-15T10:00:00,,\n", "case_id,activity\n1,a\n1,b\n2,a\n"],
    ids=["one step", "no times"],
)
def test_every_tab_shows_something_for_a_bare_log(store, text):
    stored = store(text)
    for place, tab in enumerate(TABS):
        assert opened(stored, tab, case="1").tabs[place].children


def test_the_steps_that_a_reason_points_to_carry_its_number(store):
    stored = store(orders())
    steps = rank_cases(stored.log).explain(ODD_ID)["steps"][0]
    table = opened(stored, case=ODD_ID).dataframe[0].value
    assert steps
    assert table["Step"][["1" in cell for cell in table["Reason"]]].tolist() == sorted(set(steps))


def test_next_stops_at_the_capacity_chosen_on_another_page(store):
    stored = store(orders())
    page = opened(stored, case=ODD_ID)
    page.session_state[f"list choice {stored.id}"] = ListChoice(top=2)
    button(page, "Next").click().run()
    assert "2 of 2 on your list" in [caption.value for caption in page.caption]
    assert button(page, "Next").disabled
