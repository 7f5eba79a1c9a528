"""Re-performing an uploaded workpaper against the open log's source."""

from functools import partial
from io import BytesIO

import streamlit as st

from core.report.verifying import verify_workpaper
from core.workspace.models import Models, is_model_id
from core.workspace.store import Workspace
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain
from pages.widgets.work import kept


def show_checking(opened: Opened) -> None:
    stored, workspace = opened.stored, Workspace.default()
    st.write(plain(f"Every figure of the workpaper is recomputed from {stored.name}."))
    asked = f"verifying {stored.id}"
    pack = st.file_uploader(
        "A workpaper",
        type="zip",
        key=f"pack {stored.id}",
        on_change=st.session_state.pop,
        args=(asked, None),
    )
    if st.button("Verify", type="primary", disabled=pack is None) and pack:
        method = st.query_params.get("method", "")
        st.session_state[asked] = (
            pack.name,
            partial(
                verify_workpaper,
                BytesIO(pack.getvalue()),
                tuple(workspace.source(file) for file in stored.files),
                cases=workspace.source(stored.case_file) if stored.case_file else None,
                model=Models(workspace).path(method) if is_model_id(method) else None,
            ),
        )
    if asked not in st.session_state:
        return
    name, work = st.session_state[asked]
    st.caption(plain(f"Workpaper: {name}"))
    result = kept("Recomputing the workpaper", work)
    (st.success if result else st.error)(plain(result.conclusion))
    for text in (*map(str, result.differences), *result.notes):
        st.write(plain(text))
