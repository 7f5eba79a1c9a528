"""Uploading a model, and pairing its tasks with the log's activities."""

import streamlit as st

from core.errors import InputError
from core.formatting import counted, shortened
from core.mining.conformance.model import ProcessModel
from core.mining.conformance.model_file import MOST_MEGABYTES
from core.mining.conformance.names import match_names
from core.workspace.reference_model import (
    ReferenceModel,
    remove_model,
    store_model,
    store_pairs,
    stored_model,
)
from core.workspace.store import Workspace
from pages.widgets.access import may_change
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain, plain_message

_MOST_TO_PAIR = 60


def uploaded_model(opened: Opened) -> ProcessModel | None:
    """The log's model, in the log's words. Without one, asks for it."""
    workspace, log_id = Workspace.default(), opened.stored.id
    stored = stored_model(workspace, log_id)
    if stored is None:
        _ask_for_model(workspace, log_id)
        return None
    # A filter may hide an activity, which does not make its task a stranger.
    activities = opened.selection.whole.activities
    names = match_names(stored.model, activities, stored.paired)
    with st.container(horizontal=True, vertical_alignment="center"):
        tasks = counted(len(stored.model.tasks), "task")
        st.markdown(f"Model: **{plain(stored.name)}**, {tasks}", width="content")
        st.button(
            "Remove",
            type="tertiary",
            icon=":material/close:",
            help="Remove this model, to upload another.",
            disabled=not may_change(),
            on_click=remove_model,
            args=(workspace, log_id),
        )
    if notices := [plain(text) for text in (*names.notices(), *stored.model.notices)]:
        (st.warning if names.unmatched else st.caption)("  \n".join(notices))
    if (names.unmatched or stored.paired) and may_change():
        _pair_names(workspace, log_id, stored, activities)
    return names.apply(stored.model)


def _ask_for_model(workspace: Workspace, log_id: str) -> None:
    if not may_change():
        st.info("No model has been uploaded for this log. A reviewer can add one.")
        return
    file = st.file_uploader(
        "Upload the process as it should run, in BPMN or PNML. It is kept with this log.",
        type=["bpmn", "bpmn2", "pnml", "apnml", "xml"],
        max_upload_size=MOST_MEGABYTES,
        key=f"conformance upload {log_id}",
    )
    if file is None:
        return
    try:
        store_model(workspace, log_id, file.name, file.getvalue())
    except InputError as error:
        st.error(plain_message(error))
    else:
        st.rerun()


def _pair_names(
    workspace: Workspace, log_id: str, stored: ReferenceModel, activities: tuple[str, ...]
) -> None:
    unmatched = match_names(stored.model, activities).unmatched
    waiting = [task for task in unmatched if task not in stored.paired]
    tasks = sorted([*stored.paired, *waiting[:_MOST_TO_PAIR]])
    with (
        st.expander("Pair tasks with activities", expanded=any(map(unmatched.get, waiting))),
        st.form(f"conformance pairs {log_id} {stored.digest}", border=False),
    ):
        columns = st.columns(3)
        chosen = {}
        for n, task in enumerate(tasks):
            options = sorted(activities, key=lambda activity: activity != unmatched.get(task))
            chosen[task] = columns[n % 3].selectbox(
                plain(shortened(task)),
                options,
                index=options.index(stored.paired[task]) if task in stored.paired else None,
                placeholder="Not in the log",
                key=f"conformance pair {log_id} {stored.digest} {task}",
            )
        if st.form_submit_button("Use these names"):
            store_pairs(workspace, log_id, {task: to for task, to in chosen.items() if to})
            st.rerun()
