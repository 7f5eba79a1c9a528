"""Where the labels come from, and which value marks a finding."""

import polars as pl
import streamlit as st

from core.errors import InputError
from core.features.labelling import LabelFile, columns_like_labels, label_by_column, label_by_file
from core.features.labels import FEWEST_OF_A_CLASS, case_labels, values_read_as_yes
from core.formatting import counted, listed, quoted
from core.log import EventLog
from core.workspace.label_file import (
    has_label_file,
    remove_label_file,
    store_label_file,
    stored_label_file,
)
from core.workspace.store import Workspace
from core.workspace.verdict_labels import label_by_verdicts
from core.workspace.verdicts import Verdicts
from pages.widgets.access import may_change
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain, plain_message

_COLUMN, _FILE, _VERDICTS = "A column", "A separate file", "Review verdicts"
_VALUES_OFFERED = 200
_WIDTH = 200


def choose_labels(opened: Opened) -> EventLog | None:
    """The cases in scope with the chosen labels, or None once it has said what is needed."""
    log, key = opened.selection.scope, f"labels {opened.stored.id}"
    row = st.container(horizontal=True, vertical_alignment="bottom")
    source = row.segmented_control(
        "Known findings come from",
        [_COLUMN, _FILE, _VERDICTS],
        default=_FILE if has_label_file(Workspace.default(), opened.stored.id) else _COLUMN,
        required=True,
        key=f"{key} source",
        persist_state="session",
    )
    if source == _VERDICTS:
        return _by_verdicts(opened)
    about_file = st.container(horizontal=True, vertical_alignment="center")
    file = None
    if source == _FILE:
        with about_file:
            if not (file := _label_file(opened)):
                return None
    columns = file.columns(log) if file else columns_like_labels(log)
    column = row.selectbox(
        "Label column",
        columns,
        index=0 if columns and (file or log.roles.label) else None,
        width=_WIDTH,
        key=f"{key} column {columns}",
        persist_state="session",
    )
    if column is None:
        st.info(
            "Choose the column that marks known findings, or take them from a file or the review."
        )
        return None
    with row:
        value = _choose_value(file.written(log, column) if file else log.attributes[column], key)
        blank_is_no = st.checkbox(
            "No label means no finding",
            help="Otherwise a case without a label is unknown: it is scored, not learned from.",
            key=f"{key} blank",
            persist_state="session",
        )
    if file:
        about_file.caption(plain(file.match_in_words(log, column)))
        return label_by_file(log, file, column=column, value=value, blank_is_no=blank_is_no)
    return label_by_column(log, column, value=value, blank_is_no=blank_is_no)


def _by_verdicts(opened: Opened) -> EventLog | None:
    log = label_by_verdicts(opened.selection.scope, Verdicts(Workspace.default(), opened.stored))
    yes, no = (int((case_labels(log) == label).sum()) for label in (1, 0))
    if min(yes, no) < FEWEST_OF_A_CLASS:
        st.info(
            f"The review has settled {counted(yes, 'finding')} and {counted(no, 'other case')} "
            f"in scope. Training needs {FEWEST_OF_A_CLASS} of each: give more verdicts on the "
            "Review page."
        )
        return None
    st.caption("Reviewed cases are no fair sample, so the model may do worse on the others.")
    return log


def _choose_value(written: pl.Series, key: str) -> str | None:
    values = written.unique().drop_nulls().sort()
    return st.selectbox(
        "Value that marks a finding",
        values.head(_VALUES_OFFERED).cast(pl.String).to_list(),
        index=None,
        placeholder=listed(map(quoted, values_read_as_yes(values)), most=2) or "Choose a value",
        width=_WIDTH,
        key=f"{key} value {written.name}",
        persist_state="session",
    )


def _label_file(opened: Opened) -> LabelFile | None:
    workspace, log_id = Workspace.default(), opened.stored.id
    if has_label_file(workspace, log_id):
        if st.button("Remove the file", icon=":material/delete:", disabled=not may_change()):
            remove_label_file(workspace, log_id)
            st.rerun()
        return stored_label_file(workspace, log_id)
    if not may_change():
        st.info("This log has no label file. A reviewer can add one.")
    elif upload := st.file_uploader(
        "A table of case ids and their labels, in CSV or Excel. It is kept with the log."
    ):
        try:
            store_label_file(workspace, opened.stored, upload.name, upload.getvalue())
        except InputError as error:
            st.error(plain_message(error))
        else:
            st.rerun()
    return None
