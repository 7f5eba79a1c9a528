"""A log or a cluster's result in the workspace, to open or to delete."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

import streamlit as st

from core.formatting import counted, day_and_time, shortened
from core.workspace.store import LogEntry
from pages.widgets.access import may_change
from pages.widgets.navigation import switch_log
from pages.widgets.text import plain

if TYPE_CHECKING:
    from core.workspace.merged_runs import RunEntry


def stored_row(
    entry: "LogEntry | RunEntry", *, delete: Callable[[str], None], warning: str
) -> bool:
    """True if its name was clicked. `warning` says what `delete` does, given the entry's id."""
    name, details, actions = st.columns([3, 4, 1], vertical_alignment="center")
    stored_at = day_and_time(datetime.fromisoformat(entry.stored_at).astimezone())
    details.caption(
        f"{counted(entry.n_cases, 'case')}, {counted(entry.n_events, 'event')}; {stored_at}"
    )
    if may_change():
        with actions.popover("Delete", key=f"deleting {entry.id}", type="tertiary"):
            st.write(warning)
            if st.button("Delete for good", key=f"delete {entry.id}"):
                delete(entry.id)
                if st.query_params.get("log") == entry.id:
                    switch_log(None)
                st.rerun()
    return name.button(plain(shortened(entry.name, 120)), key=f"open {entry.id}", type="tertiary")
