"""The ranking that the address names, the same on every page."""

import streamlit as st

from core.analysis import Analysis
from core.scoring.methods import DEFAULT_METHOD, METHODS, methods_for
from core.scoring.ranking import Ranking
from pages.widgets.filters.state import Opened
from pages.widgets.navigation import set_address
from pages.widgets.progress import progress_bar


def current_analysis(opened: Opened) -> Analysis:
    """With the default method, where the address names none that suits this log."""
    stored, method = opened.stored, st.query_params.get("method", "")
    return Analysis(
        source=stored.sha256,
        case_table=stored.case_file.sha256 if stored.case_file else None,
        mapping=stored.settings,
        scope=opened.selection.scope_filters,
        method=method if method in methods_for(stored.log) else DEFAULT_METHOD,
    )


def current_ranking(opened: Opened) -> Ranking:
    """Of the cases in scope."""
    with progress_bar() as progress:
        return current_analysis(opened).rank(opened.stored.log, progress=progress)


def choose_method(opened: Opened) -> None:
    """A switch between the methods that suit the log, if there are several."""
    methods = methods_for(opened.stored.log)
    if len(methods) > 1:
        st.session_state["ranking method"] = current_analysis(opened).method
        st.segmented_control(
            "Method",
            methods,
            format_func=lambda name: f"{METHODS[name].finds} ({METHODS[name].title})",
            required=True,
            key="ranking method",
            on_change=lambda: set_address("method", st.session_state["ranking method"]),
            label_visibility="collapsed",
        )
