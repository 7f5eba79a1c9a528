"""The ranking that the address names, the same on every page."""

from contextlib import suppress

import streamlit as st

from core.analysis import Analysis
from core.errors import InputError
from core.scoring.methods import DEFAULT_METHOD, METHODS, methods_for
from core.scoring.ranking import Ranking
from core.workspace.runs import store_run
from core.workspace.store import Workspace
from pages.widgets.filters.state import Opened
from pages.widgets.fit_on import choose_fit_on, current_fit_on
from pages.widgets.navigation import kept_address, link_to, set_address
from pages.widgets.progress import progress_bar
from pages.widgets.text import plain

_FOLD = "method is unfolded"


def current_analysis(opened: Opened) -> Analysis:
    """With the default method, where the address names none that suits this log."""
    stored, method = opened.stored, st.query_params.get("method", "")
    return Analysis(
        source=stored.sha256,
        case_table=stored.case_file.sha256 if stored.case_file else None,
        mapping=stored.settings,
        scope=opened.selection.scope_filters,
        method=method if method in methods_for(stored.log) else DEFAULT_METHOD,
        fit_on=current_fit_on(opened),
    )


def current_ranking(opened: Opened) -> Ranking:
    """Of the cases in scope."""
    analysis = current_analysis(opened)
    with progress_bar() as progress:
        ranking = analysis.rank(opened.stored.log, progress=progress)
    with suppress(InputError):  # a full disk must not stop anyone from looking
        store_run(Workspace.default(), opened.stored.id, analysis, ranking, kept_address())
    return ranking


def choose_method(opened: Opened) -> None:
    """The method and the cases that it learns from, folded away; then what it learned from."""
    method = st.session_state["ranking method"] = current_analysis(opened).method
    with st.popover(
        f"Method: {METHODS[method].title}", icon=":material/tune:", key=_FOLD, on_change="rerun"
    ):
        st.radio(
            "Put first the cases that are",
            methods_for(opened.stored.log),
            format_func=lambda name: f"{METHODS[name].finds} :gray[· {METHODS[name].title}]",
            key="ranking method",
            on_change=lambda: use_method(st.session_state["ranking method"]),
        )
        # Left open, the popover would cover the dialog.
        choose_fit_on(opened, before_asking=lambda: st.session_state.update({_FOLD: False}))
        link_to("models", "See how far the methods agree")
    for notice in current_ranking(opened).notices:
        st.caption(plain(notice))


def use_method(name: str) -> None:
    set_address("method", None if name == DEFAULT_METHOD else name)
