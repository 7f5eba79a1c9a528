"""The dialog behind the Filter button: add a filter, save or load some, export what they leave."""

from functools import partial
from io import BytesIO

import streamlit as st

from core.conditions.filtering import apply_filters, check_filters
from core.conditions.vocabulary import filters_as_toml, parse_filters
from core.errors import InputError
from core.formatting import counted
from core.log import EventLog
from core.workspace.documents import save_document, saved_documents
from core.workspace.store import Workspace
from core.writing.log_file import write_log_to
from pages.widgets.access import may_change
from pages.widgets.download import FORMULA_HELP, download
from pages.widgets.filters.form import condition_form
from pages.widgets.filters.state import Opened, add_filters, set_filters
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.text import plain, plain_message
from pages.widgets.work import dialog

_EXPORTS = {"CSV": "events.csv", "Parquet": "events.parquet", "XES": "events.xes"}


def edit_filters(opened: Opened) -> None:
    st.session_state.pop("last filter tab", None)  # the button always leads to a new filter
    _edit(opened)


@dialog("Filter the cases", width="medium")
def _edit(opened: Opened) -> None:
    tabs = {"Add a filter": _add, "Save or load": _save_or_load, "Export the cases": _export}
    try:
        show_open_tab(tabs, opened, key="filter tab")
    except InputError as error:
        st.error(plain_message(error))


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
            name = st.text_input("Save the present filters as", disabled=not may_change())
            if st.form_submit_button("Save", disabled=not may_change()):
                save_document(workspace, "filters", name, text)
                st.success("Saved. They can be loaded for any log.")
        download("Download as TOML", text.encode, "filters.toml", inputs=text)
    saved = saved_documents(workspace, "filters")
    chosen = st.selectbox("Load saved filters", saved, index=None, disabled=not saved)
    upload = st.file_uploader(
        "Or load a filter file", type="toml", max_upload_size=1, disabled=not may_change()
    )
    if chosen or upload:
        filters = parse_filters(upload.getvalue() if upload else saved[chosen or ""].encode())
        check_filters(selection.whole, filters)
        set_filters("view", filters)
        st.rerun()


def _export(opened: Opened) -> None:
    log = opened.log
    st.write(f"The {counted(log.n_events, 'event')} of the {counted(log.n_cases, 'case')} in view.")
    if not log.n_cases:
        return
    with st.container(horizontal=True):
        for label, name in _EXPORTS.items():
            help = FORMULA_HELP if label == "CSV" else ""
            download(label, partial(_as_file, log, name), name, inputs=opened.key, help=help)


def _as_file(log: EventLog, name: str) -> bytes:
    write_log_to(log, file := BytesIO(), name)
    return file.getvalue()
