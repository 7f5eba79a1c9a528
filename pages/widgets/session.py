"""The log that the address names."""

from importlib import import_module
from weakref import WeakValueDictionary

import streamlit as st

from core.holding import hold
from core.workspace.store import StoredLog, Workspace
from pages.widgets.ahead import ready_pages
from pages.widgets.navigation import link_to
from pages.widgets.text import plain

# A second copy of a log that some browser still has open would share no result with the first.
_in_memory: WeakValueDictionary[tuple[str, str], StoredLog] = WeakValueDictionary()


def open_log() -> StoredLog | None:
    """The log named in the address, if it is in the workspace."""
    log_id = st.query_params.get("log", "")
    workspace = Workspace.default()
    if not workspace.has(log_id):
        return None
    hold(stored := _opened(str(workspace.root), log_id))
    return stored


def require_log() -> StoredLog:
    """The open log. Without one, the page ends here and says where to get one."""
    stored = open_log()
    if stored is None:
        if "log" in st.query_params:
            st.warning("This link names a log that is not in this workspace. Load it again.")
        else:
            st.info("No log is open yet. Load a file, or pick a sample.")
        link_to("load", "Load a log")
        st.stop()
    st.sidebar.caption(plain(f"Log: {stored.name}"))
    return stored


@st.cache_resource(max_entries=4, show_spinner="Opening the log")
def _opened(root: str, log_id: str) -> StoredLog:
    import_module("pandas")  # Plotly trips over it if another thread has half imported it
    if (stored := _in_memory.get((root, log_id))) is None:
        stored = _in_memory[root, log_id] = Workspace(root).open(log_id)
        ready_pages(stored)
    return stored
