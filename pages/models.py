"""Models: second opinions on the ranking, and what it would catch."""

import pandas  # noqa: F401  Plotly fails if it finds pandas half imported by an earlier run.
import streamlit as st

from pages.widgets.filters.bar import require_view
from pages.widgets.filters.state import Opened
from pages.widgets.models.detectors import show_detectors


def show() -> None:
    st.title("Models", anchor=False)
    opened = require_view()
    shows = {"Detectors": show_detectors, "What would it catch?": _show_planting}
    tabs = st.tabs(list(shows), on_change="rerun", key="models tab")
    for tab, show_tab in zip(tabs, shows.values(), strict=True):
        if tab.open:
            with tab:
                show_tab(opened)


def _show_planting(opened: Opened) -> None:
    from pages.widgets.planting.view import show_planting

    show_planting(opened)
