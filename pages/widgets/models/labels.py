"""Where the labels come from, and which value marks a finding."""

import polars as pl
import streamlit as st

from core.errors import InputError
from core.features.labelling import (
    LabelFile,
    columns_like_labels,
    label_by_column,
    label_by_file,
    read_label_file,
)
from core.features.labels import read_labels
from core.log import EventLog
from core.reading.sources import Source
from core.workspace.files import staged
from core.workspace.store import Workspace
from core.workspace.verdict_labels import label_by_verdicts
from core.workspace.verdicts import Verdicts
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain

_COLUMN, _FILE, _VERDICTS = "A column", "A separate file", "Review verdicts"
_VALUES_OFFERED = 200
_WIDTH = 240


def choose_labels(opened: Opened) -> EventLog | None:
    """The cases in scope with the chosen labels, or None once it has said what is needed."""
    log, key = opened.selection.scope, f"labels {opened.stored.id}"
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    source = row.segmented_control(
        "Known findings come from",
        [_COLUMN, _FILE, _VERDICTS],
        default=_COLUMN,
        required=True,
        key=f"{key} source",
        persist_state="session",
    )
    if source == _VERDICTS:
        verdicts = Verdicts(Workspace.default(), opened.stored)
        if not verdicts.standings():
            st.info("No case has a verdict yet. Give some on the Review page.")
            return None
        st.caption("Reviewed cases are no fair sample, so the model may do worse on the others.")
        return label_by_verdicts(log, verdicts)

    file = _uploaded(key) if source == _FILE else None
    if source == _FILE and not file:
        return None
    columns = file.columns(log) if file else columns_like_labels(log)
    with row:
        column = st.selectbox(
            "Label column",
            columns,
            index=0 if columns and (file or log.roles.label) else None,
            width=_WIDTH,
            key=f"{key} column {columns}",
            persist_state="session",
        )
        if column is not None:
            value = _choose_value(
                file.written(log, column) if file else log.attributes[column], key
            )
            blank_is_no = st.checkbox(
                "No label means no finding",
                help="Otherwise a case without a label is unknown: it is scored, not learned from.",
                key=f"{key} blank",
                persist_state="session",
            )
    if column is None:
        st.info(
            "Choose the column that marks known findings, or take them from a file or the review."
        )
        return None
    if file:
        st.caption(plain(file.match_in_words(log, column)))
        return label_by_file(log, file, column=column, value=value, blank_is_no=blank_is_no)
    return label_by_column(log, column, value=value, blank_is_no=blank_is_no)


def _choose_value(written: pl.Series, key: str) -> str | None:
    values = written.unique().drop_nulls()
    try:
        read_labels(values)
        hint = "Yes, true or 1"
    except InputError:
        hint = "Choose a value"
    return st.selectbox(
        "Value that marks a finding",
        values.sort().head(_VALUES_OFFERED).cast(pl.String).to_list(),
        index=None,
        placeholder=hint,
        width=_WIDTH,
        key=f"{key} value {written.name}",
        persist_state="session",
    )


def _uploaded(key: str) -> LabelFile | None:
    """Kept in the session, because an uploader is emptied when its tab is left."""

    def forget() -> None:
        st.session_state.pop(f"{key} file", None)

    upload = st.file_uploader(
        "A table of case ids and their labels", key=f"{key} upload", on_change=forget
    )
    if upload and f"{key} file" not in st.session_state:
        with staged(Workspace.default().root) as folder:
            (folder / "labels").write_bytes(upload.getvalue())
            st.session_state[f"{key} file"] = read_label_file(
                Source(folder / "labels", upload.name)
            )
    file: LabelFile | None = st.session_state.get(f"{key} file")
    return file
