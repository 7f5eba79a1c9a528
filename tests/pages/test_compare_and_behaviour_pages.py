import pytest
from streamlit.testing.v1 import AppTest

from core import HasActivity

TABS = {
    "compare": [
        "What differs",
        "Difference map",
        "Starts and ends",
        "Durations and waits",
        "Cases",
    ],
    "behaviour": ["Handovers", "Performers by activity", "Dotted chart", "Weekday by hour"],
}
LABELLED = "case_id,activity,timestamp,resource,fraud,channel\n" + "".join(
    f"{n},{step},2024-01-{n % 28 + 1:02} {9 + hour:02}:00,{who},{int(n < 30)},"
    f"{'phone' if n < 25 else 'web'}\n"
    for n in range(90)
    for hour, (step, who) in enumerate([("Claim", "Ann"), ("Pay" if n % 2 else "Drop", "Bob")])
)


@pytest.fixture
def open_page(workspace, file):
    def opened(name, content):
        page = AppTest.from_string(f"from pages.{name} import show; show()", default_timeout=60)
        page.query_params["log"] = workspace.add(file(content)).id
        return page.run()

    return opened


def words(page):
    assert not page.exception
    parts = [*page.markdown, *page.caption, *page.info, *page.warning]
    return " ".join(part.value for part in parts).replace("\\", "")


def on_each_tab(page, name):
    said = []
    for tab in TABS[name]:
        page.session_state[f"{name} tab"] = tab
        said.append(words(page.run()))
    return said


def test_a_labelled_log_opens_on_fraud_against_legitimate(open_page):
    page = open_page("compare", LABELLED)
    assert "**Fraud** · 30 cases" in words(page) and "“fraud” (the label)" in words(page)
    assert page.dataframe[0].value.iloc[0].tolist()[:3] == [
        "“channel” is “phone”",
        "25 of 30 (83%)",
        "0 of 60 (0%)",
    ]
    assert "3 of 3 steps" in on_each_tab(page, "compare")[1]
    assert len(page.dataframe[0].value) == 10


def test_the_other_ways_to_pick_groups(open_page):
    page = open_page("compare", LABELLED)
    assert "**Top 9** · 9 cases" in words(
        page.segmented_control[0].set_value("Top-ranked and the rest").run()
    )
    assert "Starts from 1 Jan 2024" in words(
        page.segmented_control[0].set_value("Two periods").run()
    )
    assert "Add a filter" in words(page.segmented_control[0].set_value("Two filters").run())
    key = f"compare filters First {page.query_params['log']}"
    page.session_state[key] = (HasActivity("Pay"),)
    assert "**The rest** · 45 cases" in words(page.run())
    page.session_state[key] = (HasActivity("Claim"),)
    assert "“The rest” has no cases" in words(page.run())


def test_every_behaviour_tab_says_what_it_shows(open_page):
    handovers, performers, dots, week = on_each_tab(open_page("behaviour", LABELLED), "behaviour")
    assert "2 of 2 people, and 1 of 1 pair" in handovers
    assert "3 of their 3 activities" in performers
    assert "all 90 cases" in dots
    assert "Of 180 steps, 50 (28%) are at the weekend" in week


def test_a_bare_log_is_told_what_it_needs(open_page, monkeypatch):
    monkeypatch.setattr("pages.widgets.behaviour.parts.link_to", lambda *_: None)
    bare = "case_id,activity\n1,Pay\n"
    assert "at least two cases" in words(open_page("compare", bare))
    assert "same score" in words(open_page("compare", bare + "2,Pay\n"))
    said = on_each_tab(open_page("behaviour", bare), "behaviour")
    assert ["no performer" in text for text in said] == [True, True, False, False]
    assert ["no times" in text for text in said] == [False, False, True, True]
    assert "no times" in on_each_tab(open_page("compare", bare + "2,Pay\n3,Drop\n"), "compare")[3]
