"""The row of filters under each page's title."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.conditions.filtering import Filtered, Filters, apply_filters, check_filters
from core.conditions.vocabulary import filters_as_toml, parse_filters
from core.errors import InputError
from core.log import EventLog
from core.selection import Selection
from core.workspace.documents import save_document, saved_documents
from core.workspace.store import Workspace
from pages.widgets.download import download
from pages.widgets.filters.chips import show_chips
from pages.widgets.filters.form import condition_form
from pages.widgets.filters.state import Opened, Part, add_filters, set_filters, with_filters
from pages.widgets.session import require_log
from pages.widgets.text import plain
from pages.widgets.work import UnfinishedError, awaited, dialog


def require_view(title: DeltaGenerator | None = None) -> Opened:
    """Draws the filters and returns the log with them. The page ends here if they leave no case.

    The Filter button goes into the page's `title_row`.
    """
    opened = with_filters(require_log())
    selection = opened.selection
    _apply(selection)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if (title or st).button("Filter", icon=":material/filter_alt:"):
            _edit(opened)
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


@dialog("Filter the cases", width="medium")
def _edit(opened: Opened) -> None:
    adding, saved = st.tabs(["Add a filter", "Save or load"], on_change="rerun", key="filter tab")
    try:
        with adding if adding.open else saved:
            (_add if adding.open else _save_or_load)(opened)
    except InputError as error:
        st.error(plain(str(error)))


def _add(opened: Opened) -> None:
    selection = opened.selection
    condition = condition_form(opened.log if opened.log.n_cases else selection.whole, key="filter")
    if condition:
        left = apply_filters(selection.scope, (*selection.view_filters, condition)).remainders[-1]
        st.info(plain(f"{condition}. That leaves {left}."))
    if st.button("Add", type="primary", disabled=condition is None) and condition:
        add_filters(condition)
        st.rerun()


def _save_or_load(opened: Opened) -> None:
    workspace, selection = Workspace.default(), opened.selection
    if text := filters_as_toml(selection.scope_filters + selection.view_filters):
        with st.form("save filters", border=False):
            name = st.text_input("Save the present filters as")
            if st.form_submit_button("Save"):
                save_document(workspace, "filters", name, text)
                st.success("Saved. They can be loaded for any log.")
        download("Download as TOML", text.encode, "filters.toml", inputs=text)
    saved = saved_documents(workspace, "filters")
    chosen = st.selectbox("Load saved filters", saved, index=None, disabled=not saved)
    upload = st.file_uploader("Or load a filter file", type="toml", max_upload_size=1)
    if chosen or upload:
        filters = parse_filters(upload.getvalue() if upload else saved[chosen or ""].encode())
        check_filters(selection.whole, filters)
        set_filters("view", filters)
        st.rerun()
