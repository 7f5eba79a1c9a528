"""The ways to a log: upload one, read one from a database, pick a sample, or reopen one."""

from datetime import datetime
from importlib import import_module

import streamlit as st

from core.formatting import counted, day
from core.reading.settings import ReadSettings
from core.reading.sources import Source
from core.samples import SAMPLES
from core.workspace.store import LogEntry, Workspace
from pages.widgets.load.attempt import Attempt, read, reopen
from pages.widgets.load.database import from_a_database
from pages.widgets.load.form import saved_mapping
from pages.widgets.load.transfer import show_transfer
from pages.widgets.navigation import switch_log
from pages.widgets.text import plain

_SHOWN_LOGS = 30


def choose_log() -> None:
    workspace = Workspace.default()
    log_id = st.query_params.get("log", "")
    is_first_visit = not (workspace.has(log_id) or workspace.has_run(log_id))
    if is_first_visit:
        st.write(
            "Casetrail maps your process and ranks its cases by how much they deserve a look. "
            "Your data stays on this computer."
        )
    own, samples = st.columns(2, gap="large")
    with own:
        attempt = _upload(workspace)
    with samples:
        attempt = _samples(workspace, described=is_first_visit) or attempt
    turn = st.session_state.get("database turn", 0)  # a new key closes it once a log is open
    database = own.expander("Or read from a database", key=f"database {turn}", on_change="rerun")
    if database.open:
        with database:
            attempt = from_a_database(workspace) or attempt
    if entries := workspace.entries():
        with st.expander(f"Logs loaded before ({len(entries)})", expanded=is_first_visit):
            _stored_logs(workspace, entries)
    if any(workspace.root.glob("merged/*")):
        import_module("pages.widgets.merged_list").show_runs(workspace)
    moving = st.expander("Export or import the workspace", key="transfer", on_change="rerun")
    if moving.open:
        with moving:
            show_transfer(workspace)
    if attempt:
        read(attempt)


def _upload(workspace: Workspace) -> Attempt | None:
    # A new key empties the widget, which frees the upload's memory.
    turn = st.session_state.setdefault("upload turn", 0)
    uploads = st.file_uploader(
        "CSV, Excel, Parquet, JSON Lines, XES, MXML or OCEL 2.0, also as .gz or .zip",
        accept_multiple_files=True,
        key=f"upload {turn}",
        help="Several files chosen together are read as one log.",
    )
    settings = saved_mapping(workspace, key="upload mapping")
    if not uploads:
        return None
    files = tuple(workspace.keep_upload(upload.name, upload) for upload in uploads)
    st.session_state["upload turn"] += 1
    return Attempt(files, settings)


def _samples(workspace: Workspace, *, described: bool) -> Attempt | None:
    st.caption("Or try a simulated sample")
    chosen = None
    with st.container(horizontal=not described):
        for sample in SAMPLES:
            if st.button(sample.title, icon=":material/science:"):
                chosen = sample
            if described:
                st.caption(plain(sample.description))
    if chosen is None:
        return None
    file = workspace.keep_file(Source(chosen.path, f"{chosen.title} (simulated)"))
    return Attempt((file,), ReadSettings(rows_are_cases=chosen.rows_are_cases))


def _stored_logs(workspace: Workspace, entries: list[LogEntry]) -> None:
    page = st.pagination(-(-len(entries) // _SHOWN_LOGS)) if len(entries) > _SHOWN_LOGS else 1
    for entry in entries[(page - 1) * _SHOWN_LOGS :][:_SHOWN_LOGS]:
        loaded = datetime.fromisoformat(entry.stored_at).astimezone()
        name, details, actions = st.columns([3, 4, 1], vertical_alignment="center")
        if name.button(plain(entry.name), key=f"open {entry.id}", type="tertiary"):
            reopen(entry)
        details.caption(
            f"{counted(entry.n_cases, 'case')}, {counted(entry.n_events, 'event')}; "
            f"read {day(loaded)} at {loaded:%H:%M}"
        )
        with actions.popover("Delete", key=f"deleting {entry.id}", type="tertiary"):
            st.write(
                "This removes the log from the disk. If no other log was read from its file, the "
                "workspace's copy of the file goes too, with all verdicts, marks and notes on it."
            )
            if st.button("Delete for good", key=f"delete {entry.id}"):
                workspace.delete(entry.id)
                if st.query_params.get("log") == entry.id:
                    switch_log(None)
                st.rerun()
