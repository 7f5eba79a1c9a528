"""No page, tab or export fails on a log that lacks something, or whose text is hostile."""

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from pages.widgets.navigation import PAGES
from tests.hard_logs import EVERY_LOG, check_stays_text, store_with_hostile_work

SCRIPT = "from pages.widgets.navigation import shown; shown({!r})()"
LOGS = EVERY_LOG | {
    "names like our own": "case,activity,timestamp,user,amount,len,count,value,*,score\n"
    + "".join(
        f"{n // 2},{'AB'[n % 2]},2024-01-{n + 1:02}T09:00,u{n % 3},{n // 2}.5,{n},x,{n % 2},y,{n}\n"
        for n in range(24)
    ),
}


@pytest.fixture
def drawn(monkeypatch):
    """The tabs and downloads that runs have drawn, which `AppTest` can neither open nor fetch."""
    tabs, downloads = [], {}
    draw_tabs, draw_download = st.tabs, st.download_button

    def noting_tabs(names, **settings):
        tabs.append((settings["key"], names))
        return draw_tabs(names, **settings)

    def noting_download(label, **settings):
        downloads[settings["file_name"]] = settings["data"]
        return draw_download(label, **settings)

    monkeypatch.setattr(st, "tabs", noting_tabs)
    monkeypatch.setattr(st, "download_button", noting_download)
    return tabs, downloads


def visit_each_tab(page, tabs, path):
    tabs.clear()
    for key, name in path.items():
        page.session_state[key] = name
    assert not page.run().exception, path
    assert page.title, path
    for key, names in [(key, names) for key, names in tabs if key not in path][:1]:
        for name in names:
            visit_each_tab(page, tabs, path | {key: name})


@pytest.mark.parametrize("log", LOGS)
def test_every_page_tab_and_export_works(workspace, file, drawn, log):
    (tabs, downloads), stored = drawn, store_with_hostile_work(workspace, file(LOGS[log]))
    for name in PAGES:
        page = AppTest.from_string(SCRIPT.format(name), default_timeout=60)
        page.query_params.update(log=stored.id, case=stored.log.case_ids[0])
        visit_each_tab(page, tabs, {})
    assert downloads
    for name, make in downloads.items():
        content = make()
        if log == "hostile":
            check_stays_text(name, content)
