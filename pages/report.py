"""Report: the workpaper, to file and to have re-performed."""

import streamlit as st

from pages.widgets.filters.bar import require_view
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.report.export import show_one_case, show_workpaper
from pages.widgets.report.verify import show_verification

_TABS = {"Workpaper": show_workpaper, "One case": show_one_case, "Verify": show_verification}


def show() -> None:
    st.title("Report", anchor=False)
    opened = require_view()
    show_open_tab(_TABS, opened, key="report tab")
