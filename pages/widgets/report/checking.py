"""Re-performing an uploaded workpaper against the open log's source."""

from collections.abc import Iterable
from functools import partial
from hashlib import sha256

import streamlit as st

from core.report.in_workspace import verify_against
from core.report.verification import Verification
from core.workspace.store import Workspace
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain
from pages.widgets.work import kept


def show_checking(opened: Opened) -> None:
    stored = opened.stored
    st.write(
        plain(
            f"Every figure of the workpaper is recomputed from {stored.name}, with the settings, "
            "verdicts and sample results that the zip records. Your own filters play no part."
        )
    )
    asked = f"verifying {stored.id}"
    pack = st.file_uploader(
        "The workpaper's zip",
        type="zip",
        key=f"pack {stored.id}",
        on_change=st.session_state.pop,
        args=(asked, None),
    )
    if st.button("Verify", type="primary", disabled=pack is None) and pack:
        content = pack.getvalue()
        work = partial(verify_against, Workspace.default(), stored, content)
        st.session_state[asked] = pack.name, sha256(content).hexdigest(), work
    if asked in st.session_state:
        name, digest, work = st.session_state[asked]
        _show_result(kept("Recomputing the workpaper", work))
        st.caption(plain(f"The SHA-256 of {name}, to compare with the one on file:"))
        st.code(digest, language=None, width="content")


def _show_result(result: Verification) -> None:
    if result:
        st.success(plain(result.conclusion), icon=":material/verified:")
    else:
        st.error(plain(result.conclusion), icon=":material/error:")
    st.markdown(_bullets([*map(str, result.differences), *result.notes]))
    if result.reworded:
        st.expander("The wording that differs").markdown(_bullets(result.reworded))


def _bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {plain(text)}" for text in texts)
