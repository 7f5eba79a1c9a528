"""Load: bring in a log, check how it was read, and see it at a glance."""

import streamlit as st

from pages.widgets.ahead import load_browser_parts
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.load.attempt import show_problem, show_reading
from pages.widgets.load.choose import choose_log
from pages.widgets.session import open_log
from pages.widgets.text import plain


def show() -> None:
    stored = open_log()
    choose_log(stored.name if stored else None)
    if show_reading() or show_problem():
        return
    if stored is None:
        if "log" in st.query_params:
            st.warning("This link names a log that is not in this workspace. Load it again.")
        return

    # Charts take a moment to import, and the first page has none.
    from pages.widgets.load.account import show_account
    from pages.widgets.load.columns import show_columns
    from pages.widgets.load.overview import show_overview
    from pages.widgets.load.saved_work import show_saved_work

    for file in stored.files:
        how, _, query = file.origin.partition("\n")
        if how:
            st.caption(plain(how))
        if query:
            st.expander("The query").code(query, "sql", wrap_lines=True)
    tabs = {
        "Overview": show_overview,
        "Columns": show_columns,
        "Rows and data quality": show_account,
        "Saved work": show_saved_work,
    }
    show_open_tab(tabs, stored, key="load tab")
    load_browser_parts()
