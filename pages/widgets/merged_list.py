"""The results that a cluster left in the workspace."""

from functools import partial

import streamlit as st

from core.workspace.merged_runs import delete_run, run_entries
from core.workspace.store import Workspace
from pages.widgets.load.stored_row import stored_row
from pages.widgets.navigation import reopen_at

_DELETING = "This removes the map and the top cases. The Parquet files stay."


def show_runs(workspace: Workspace) -> None:
    entries = run_entries(workspace)
    with st.expander(f"Results from a cluster ({len(entries)})", expanded=True):
        for entry in entries:
            if stored_row(entry, delete=partial(delete_run, workspace), warning=_DELETING):
                reopen_at("load", {"log": entry.id})
