import pytest
from streamlit.testing.v1 import AppTest

from core import ReadSettings

PAYMENTS = "payment_id,timestamp,customer,device,amount\n" + "".join(
    f"{n},2024-{n // 48 + 1:02}-{n % 48 // 2 + 1:02} 10:00,c{n % 8},d{n if n > 2 else 0},"
    f"{(50 + n % 7) * (40 if n % 8 == 3 and n > 60 else 1)}\n"
    for n in range(144)
)


@pytest.fixture
def tab(workspace, file, monkeypatch):
    monkeypatch.setattr("pages.widgets.behaviour.entity_choice.link_to", lambda *_: None)
    monkeypatch.setattr("pages.widgets.behaviour.parts.link_to", lambda *_: None)
    page = AppTest.from_string("from pages.behaviour import show; show()", default_timeout=60)

    def opened(name, content=PAYMENTS):
        path = file(content)
        page.query_params["log"] = workspace.add(path, ReadSettings(rows_are_cases=True)).id
        if name:
            page.session_state["behaviour tab"] = name
        page.run()
        assert not page.exception
        parts = [*page.subheader, *page.markdown, *page.caption, *page.info]
        return page, " ".join(part.value for part in parts).replace("\\", "")

    return opened


def test_a_plain_table_opens_on_the_most_unusual_history(tab):
    words = tab(None)[1]
    assert "customer “c3”" in words
    assert "6 cases, the most unusual first" in words


def test_the_other_tabs_say_what_they_found(tab):
    page, _ = tab("Changes")
    assert "its typical amount went from" in page.dataframe[0].value["words"][0]
    page.segmented_control[0].set_value("Apart from peers").run()
    assert page.dataframe[0].value["entity"][0] == "c3"
    assert "**3 of 144 cases** share a value" in tab("Links")[1]
    assert "Median amount" in tab("Drift")[1]


@pytest.mark.parametrize("name", ["Histories", "Changes", "Links", "Drift"])
def test_a_bare_table_is_told_what_it_needs(tab, name):
    assert "Load page" in tab(name, "payment_id,amount\n1,5\n2,6\n")[1]
