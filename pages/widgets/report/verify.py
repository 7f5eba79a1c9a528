"""Re-performing someone's workpaper on the open log's source."""

from hashlib import sha256
from io import BytesIO

import polars as pl
import streamlit as st

from core.formatting import listed, quoted
from core.report.verifying import verify_stored
from core.workspace.store import Workspace
from pages.widgets.filters.state import Opened
from pages.widgets.progress import progress_bar
from pages.widgets.text import plain


def show_verification(opened: Opened) -> None:
    names = listed(quoted(file.name) for file in opened.stored.files)
    st.markdown(
        plain(
            f"Every figure of a workpaper is recomputed from {names}, with the settings and "
            "verdicts that the workpaper records. Your own filters and verdicts play no part."
        )
    )
    upload = st.file_uploader("Workpaper", type="zip", max_upload_size=1000, width=560)
    if upload is None:
        return
    digest = sha256(upload.getvalue()).hexdigest()
    key = f"verification {opened.stored.id} {digest}"
    if key not in st.session_state:
        with progress_bar() as progress:
            st.session_state[key] = verify_stored(
                BytesIO(upload.getvalue()), Workspace.default(), opened.stored, progress=progress
            )
    result = st.session_state[key]
    (st.success if result else st.error)(plain(result.conclusion))
    for note in result.notes:
        st.info(plain(note))
    if not result:
        rows = [(plain(one.part), plain(one.text)) for one in result.differences]
        st.table(pl.DataFrame(rows, ["Where", "What differs"], orient="row"), border="horizontal")
    st.caption(f"SHA-256 of the zip: {digest}")
