"""Exporting the workspace as one file, and importing one."""

from io import BytesIO
from uuid import uuid4

import streamlit as st

from core.workspace.store import Workspace
from pages.widgets.access import signed_in
from pages.widgets.download import download
from pages.widgets.text import plain


def show_transfer(workspace: Workspace) -> None:
    from core.workspace.archive import export_workspace, import_workspace

    def exported() -> bytes:
        export_workspace(workspace, file := BytesIO())
        return file.getvalue()

    out, back = st.columns(2, gap="large")
    with out:
        st.write("One file with every log, verdict, mark and saved setting. Keep it confidential.")
        # Its content can change at any time, so no two offers share a name.
        download("Export the workspace", exported, "workspace.zip", inputs=uuid4())
    if signed_in():  # an uploaded workspace could hold verdicts under anyone's name
        back.write("Whoever runs this server can import one, with `casetrail import-workspace`.")
        return
    turn = st.session_state.setdefault("import turn", 0)
    upload = back.file_uploader(
        "Add an exported workspace to this one", "zip", key=f"import {turn}"
    )
    if upload:
        st.session_state["import turn"] += 1
        with st.spinner("Checking and importing"):
            st.session_state["imported"] = str(import_workspace(workspace, upload))
        st.rerun()
    if message := st.session_state.pop("imported", None):
        st.success(plain(message))
