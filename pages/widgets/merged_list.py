"""The results that a cluster left in the workspace."""

from datetime import datetime

import streamlit as st

from core.formatting import counted, day
from core.workspace.merged_runs import delete_run, run_entries
from core.workspace.store import Workspace
from pages.widgets.navigation import reopen_at, switch_log
from pages.widgets.text import plain


def show_runs(workspace: Workspace) -> None:
    entries = run_entries(workspace)
    with st.expander(f"Results from a cluster ({len(entries)})"):
        for entry in entries:
            made = datetime.fromisoformat(entry.stored_at).astimezone()
            name, details, actions = st.columns([3, 4, 1], vertical_alignment="center")
            if name.button(plain(entry.name), key=f"open {entry.id}", type="tertiary"):
                reopen_at("load", {"log": entry.id})
            details.caption(
                f"{counted(entry.n_cases, 'case')}, {counted(entry.n_events, 'event')}; "
                f"ranked {day(made)} at {made:%H:%M}"
            )
            with actions.popover("Delete", key=f"deleting {entry.id}", type="tertiary"):
                st.write("This removes the map and the top cases. The Parquet files stay.")
                if st.button("Delete for good", key=f"delete {entry.id}"):
                    delete_run(workspace, entry.id)
                    if st.query_params.get("log") == entry.id:
                        switch_log(None)
                    st.rerun()
