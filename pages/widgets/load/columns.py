"""The Columns tab: what was guessed, beside sample rows, and the means to change it."""

from dataclasses import replace

import streamlit as st

from core.formatting import listed, quoted, shortened
from core.workspace.documents import save_document
from core.workspace.store import StoredLog, Workspace
from pages.widgets.access import may_change
from pages.widgets.download import download
from pages.widgets.load.attempt import Attempt, read
from pages.widgets.load.form import column_form
from pages.widgets.text import plain

_OFFERED_PERFORMERS = 2000


def show_columns(stored: StoredLog) -> None:
    report = stored.report
    roles = {name: title for title, names in report.columns_by_role.items() for name in names}
    headings = {
        name: f"{roles[name]}: {shortened(name)}" for name in report.sample.columns if name in roles
    }
    st.dataframe(
        report.sample,
        height=215,
        column_config=headings,
        column_order=[*roles, *(name for name in report.sample.columns if name not in roles)],
        placeholder="",
    )
    accounts = listed(map(quoted, stored.log.roles.system_accounts)) or "none found"
    settled = report.conventions | {"System accounts": accounts}
    st.caption(plain(" · ".join(f"{title}: {value}" for title, value in settled.items())))
    if not may_change():
        return
    performers = stored.log.resources[:_OFFERED_PERFORMERS]
    if settings := column_form(report.sample.columns, report.asked, report.settled, performers):
        read(Attempt(stored.files, settings, stored.case_file))
    joining, saving = st.columns(2)
    with joining.expander("Join a table of cases"):
        _case_table(stored)
    with saving.expander("Save this mapping for the next export"):
        _save_mapping(stored)


def _case_table(stored: StoredLog) -> None:
    if stored.case_file:
        st.write(plain(f"{quoted(stored.case_file.name)} is joined."))
    upload = st.file_uploader("A file with one row for each case", key=f"cases {stored.id}")
    key = st.text_input("Its id column", placeholder="Guess", key=f"case key {stored.id}")
    if st.button("Join", disabled=upload is None) and upload:
        file = Workspace.default().keep_upload(upload.name, upload)
        read(replace(Attempt.again(stored, case_key=key or None), case_file=file))


def _save_mapping(stored: StoredLog) -> None:
    text = stored.report.mapping.to_toml()
    with st.form("mapping", border=False):
        name = st.text_input("Name", placeholder="Monthly purchase export")
        if st.form_submit_button("Save"):
            save_document(Workspace.default(), "mappings", name, text)
            st.session_state["mapping saved"] = True
            st.rerun()
    if st.session_state.pop("mapping saved", False):
        st.success("Saved. Choose it under the upload box before you upload the next file.")
    download("Download for the command line", text.encode, "mapping.toml", inputs=text)
