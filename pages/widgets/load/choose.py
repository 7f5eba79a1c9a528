"""The ways to a log: upload one, read one from a database, pick a sample, or reopen one."""

from importlib import import_module

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.formatting import shortened
from core.reading.settings import ReadSettings
from core.reading.sources import Source
from core.samples import SAMPLES
from core.workspace.store import Workspace
from pages.widgets.access import may_change, signed_in
from pages.widgets.load.attempt import Attempt, read, reopen
from pages.widgets.load.database import from_a_database
from pages.widgets.load.form import saved_mapping
from pages.widgets.load.stored_row import stored_row
from pages.widgets.load.transfer import show_transfer
from pages.widgets.look import title_row
from pages.widgets.paging import page_of
from pages.widgets.text import plain

_SHOWN_LOGS = 30
_DELETING = (
    "This removes the log from the disk. If no other log was read from its file, the workspace's "
    "copy of the file goes too, with all verdicts, marks and notes on it."
)


def choose_log(open_name: str | None) -> None:
    """The top of the Load page. Once a log is open, the ways to another one fold away."""
    workspace = Workspace.default()
    title_row(shortened(open_name or "Load a log"))
    place: DeltaGenerator
    if open_name:
        place = st.expander("Load another log", key=f"another log {st.query_params['log']}")
    else:
        place = st.container()
        place.write(
            "Casetrail maps your process and ranks its cases by how much they deserve a look. "
            f"Your data stays on {'this server' if signed_in() else 'this computer'}."
        )
    with place:
        attempt = _new_log(workspace, described=not open_name)
        _stored_logs(workspace)
        moving = st.expander("Export or import the workspace", key="transfer", on_change="rerun")
        if moving.open:
            with moving:
                show_transfer(workspace)
    if attempt:
        read(attempt)


def _new_log(workspace: Workspace, *, described: bool) -> Attempt | None:
    if not may_change():
        st.info("As a viewer, you can open the logs that a reviewer has loaded.")
        return None
    own, samples = st.columns(2, gap="large")
    with own:
        attempt = _upload(workspace)
    with samples:
        attempt = _samples(workspace, described=described) or attempt
    turn = st.session_state.get("database turn", 0)  # a new key closes it once a log is open
    database = own.expander("Or read from a database", key=f"database {turn}", on_change="rerun")
    if database.open:
        with database:
            attempt = from_a_database(workspace) or attempt
    return attempt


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


def _stored_logs(workspace: Workspace) -> None:
    if entries := workspace.entries():
        with st.expander(f"Logs loaded before ({len(entries)})", expanded=True):
            for entry in entries[page_of(len(entries), _SHOWN_LOGS, noun="log", key="logs")]:
                if stored_row(entry, delete=workspace.delete, warning=_DELETING):
                    reopen(entry)
    if any(workspace.root.glob("merged/*")):
        import_module("pages.widgets.merged_list").show_runs(workspace)
