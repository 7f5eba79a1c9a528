"""Long work on a page. Behind a dialog a page does not wait, so a test can see its progress."""

from threading import Event
from types import SimpleNamespace

import pytest
from streamlit.testing.v1 import AppTest

from core.errors import InputError
from core.progress import Interrupted


def script():
    import streamlit as st

    from core.errors import InputError
    from pages.widgets.work import UnfinishedError, awaited, begin_page, dialog

    state = st.session_state
    begin_page()
    if state.dialog:
        dialog("A question", width="medium")(lambda: st.text("Well?"))()
    try:
        if state.number:
            st.title(awaited("Doubling", state.double, state.number))
    except InputError as error:
        st.error(str(error))
    except UnfinishedError:
        pass


@pytest.fixture
def work():
    asked, go = [], Event()

    def double(number, *, progress):
        asked.append(number)
        while not go.wait(0.005):
            progress(0.4, "Halfway")
        if number < 0:
            raise InputError("Too small.")
        return 2 * number

    page = AppTest.from_function(script, default_timeout=30)
    page.session_state["double"] = double

    def run(number, *, dialog=False):
        page.session_state["number"], page.session_state["dialog"] = number, dialog
        assert not page.run().exception
        return page

    yield SimpleNamespace(run=run, asked=asked, go=go)
    go.set()


def claim_of(page):
    return page.session_state["work"]["Doubling"]


def test_reruns_and_other_pages_neither_restart_nor_lose_it(work):
    assert [button.label for button in work.run(4, dialog=True).button] == ["Cancel"]
    work.run(4, dialog=True)
    claim = claim_of(work.run(None))
    work.go.set()
    assert claim.ends_within(20)
    page = work.run(4)
    assert (page.title[0].value, work.asked, list(page.button)) == ("8", [4], [])


def test_cancelled_work_stops_and_waits_to_be_started_again(work):
    page = work.run(4, dialog=True)
    claim = claim_of(page)
    page.button[0].click()
    assert [button.label for button in work.run(4).button] == ["Start again"]
    assert claim.ends_within(20)
    with pytest.raises(Interrupted):
        claim.result()
    work.go.set()
    assert (list(work.run(4).title), work.asked) == ([], [4])
    page.button[0].click()
    assert (work.run(4).title[0].value, work.asked) == ("8", [4, 4])


def test_other_arguments_or_another_log_cancel_the_work_that_they_replace(work):
    first = claim_of(work.run(4, dialog=True))
    page = work.run(5, dialog=True)
    second = claim_of(page)
    assert (first.is_lost, second.is_lost) == (True, False)
    page.query_params["log"] = "another"
    work.run(None)
    assert second.is_lost


def test_a_refusal_is_shown_and_not_worked_out_again(work):
    work.run(-1, dialog=True)
    work.go.set()
    assert [work.run(-1).error[0].value for _ in range(2)] == ["Too small."] * 2
    assert work.asked == [-1]
