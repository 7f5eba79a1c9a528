"""Re-performing an uploaded workpaper against the open log's source."""

import streamlit as st

from core.report.verifying import verify_workpaper
from core.workspace.models import Models, is_model_id
from core.workspace.store import Workspace
from pages.widgets.filters.state import Opened
from pages.widgets.progress import progress_bar
from pages.widgets.text import plain


def show_checking(opened: Opened) -> None:
    stored, workspace = opened.stored, Workspace.default()
    st.write(plain(f"Every figure of the workpaper is recomputed from {stored.name}."))
    pack = st.file_uploader("A workpaper", type="zip", key=f"pack {stored.id}")
    if not (st.button("Verify", type="primary", disabled=pack is None) and pack):
        return
    method = st.query_params.get("method", "")
    with progress_bar() as progress:
        result = verify_workpaper(
            pack,
            [workspace.source(file) for file in stored.files],
            cases=workspace.source(stored.case_file) if stored.case_file else None,
            model=Models(workspace).path(method) if is_model_id(method) else None,
            progress=progress,
        )
    (st.success if result else st.error)(plain(result.conclusion))
    for text in (*map(str, result.differences), *result.notes):
        st.write(plain(text))
