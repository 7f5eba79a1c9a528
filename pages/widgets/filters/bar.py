"""The row of filters under each page's title."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.conditions.filtering import Filtered, Filters
from core.log import EventLog
from core.selection import Selection
from pages.widgets.filters.chips import show_chips
from pages.widgets.filters.editor import edit_filters
from pages.widgets.filters.state import Opened, Part, set_filters, with_filters
from pages.widgets.session import require_log
from pages.widgets.work import UnfinishedError, awaited


def require_view(title: DeltaGenerator | None = None) -> Opened:
    """Draws the filters and returns the log with them. The page ends here if they leave no case.

    The Filter button goes into the page's `title_row`.
    """
    opened = with_filters(require_log())
    selection = opened.selection
    _apply(selection)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if (title or st).button("Filter", icon=":material/filter_alt:"):
            edit_filters(opened)
        _chips("scope", selection.scope_filters, selection.scoped)
        _chips("view", selection.view_filters, selection.viewed)
        if selection.view_filters and opened.log.n_cases:
            st.button(
                "Make this the scope",
                type="tertiary",
                help="Filters only hide cases. As the scope, these cases are scored afresh, "
                "against each other alone.",
                on_click=_make_scope,
                args=(opened,),
            )
    if not opened.log.n_cases:
        st.warning("No case passes these filters. Remove one, or undo the last.")
        _offer_undo(selection)
        st.stop()
    return opened


def _apply(selection: Selection) -> None:
    try:
        awaited(
            "Filtering", _filtered, selection.whole, selection.scope_filters, selection.view_filters
        )
    except UnfinishedError:
        _offer_undo(selection)
        raise


def _filtered(log: EventLog, scope: Filters, view: Filters) -> Filtered:
    return Selection(log, scope, view).viewed


def _offer_undo(selection: Selection) -> None:
    part: Part = "view" if selection.view_filters else "scope"
    filters = selection.view_filters or selection.scope_filters
    st.button(
        "Undo the last filter", type="primary", on_click=set_filters, args=(part, filters[:-1])
    )


def _chips(part: Part, filters: Filters, filtered: Filtered) -> None:
    lead = "**Scope:** " if part == "scope" else ""
    show_chips(filters, filtered, key=part, on_change=partial(set_filters, part), lead=lead)


def _make_scope(opened: Opened) -> None:
    set_filters("scope", opened.selection.scope_filters + opened.selection.view_filters)
    set_filters("view", ())
