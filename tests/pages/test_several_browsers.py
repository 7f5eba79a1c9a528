"""What one browser does costs another nothing, and what none has open is freed."""

import gc
import weakref

import pytest
from streamlit.testing.v1 import AppTest

from core import HasActivity
from core.workspace.filter_sets import store_filters
from core.workspace.store import Workspace

LOG = "case,activity\n" + "".join(f"c{n},Step {m}\n" for n in range(10) for m in range(n + 1))


def script():
    from functools import partial

    import streamlit as st

    from pages.widgets.filters.bar import require_view
    from pages.widgets.work import begin_page, kept

    begin_page()
    log = require_view().log
    st.title(kept("Training", partial(st.session_state.train, log)))


@pytest.fixture
def browsers(monkeypatch):
    """Opens one at an address. `browsers.trainings` counts the work that all have done."""
    monkeypatch.setattr("pages.widgets.session.ready_pages", lambda stored: None)

    def train(log):
        open_at.trainings += 1
        return log.n_cases

    def open_at(**address):
        page = AppTest.from_function(script, default_timeout=30)
        page.session_state["train"] = train
        page.query_params.update(address)
        return page.run()

    open_at.trainings = 0
    return open_at


def test_ten_filters_restart_nobodys_work(workspace, file, browsers):
    log = workspace.add(file(LOG)).id
    views = [store_filters(workspace, log, (HasActivity(f"Step {n}"),)) for n in range(10)]
    pages = [browsers(log=log, view=view) for view in views]
    assert [int(page.run().title[0].value) for page in pages] == list(range(10, 0, -1))
    assert browsers.trainings == 10


def test_logs_stay_while_they_are_open_and_no_longer(workspace, file, browsers, monkeypatch):
    ids = [workspace.add(file(f"case,activity\n{n},Pay\n")).id for n in range(7)]
    opened, really_open = [], Workspace.open

    def watched(self, log_id):
        stored = really_open(self, log_id)
        opened.append(weakref.ref(stored.log))
        return stored

    monkeypatch.setattr(Workspace, "open", watched)
    pages = [browsers(log=log) for log in ids]
    for page in pages:
        page.run()
    assert (len(opened), browsers.trainings) == (7, 7)
    for page in pages:
        page.query_params["log"] = ids[-1]
        page.run()
    gc.collect()
    assert [log() is not None for log in opened] == [False] * 3 + [True] * 4
