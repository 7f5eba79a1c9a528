"""Saved models: their list, bringing one in, and ranking this log with one."""

import polars as pl
import streamlit as st

from core.errors import InputError
from core.formatting import quoted, shortened
from core.scoring.drift import LARGE, MODERATE, Drift
from core.scoring.methods import DEFAULT_METHOD, METHODS
from core.scoring.saving.model_file import CONFIDENTIAL, MAX_BYTES, SUFFIX
from core.scoring.saving.saved_model import SavedModel
from core.workspace.models import ModelEntry, Models
from core.workspace.store import Workspace
from pages.widgets.access import may_change
from pages.widgets.download import download
from pages.widgets.filters.state import Opened
from pages.widgets.models.saving import save_and_apply
from pages.widgets.navigation import go_to
from pages.widgets.ranking import current_analysis, current_ranking, use_method
from pages.widgets.text import plain, plain_message
from pages.widgets.work import awaited


def show_saved(opened: Opened) -> None:
    models, analysis = Models(Workspace.default()), current_analysis(opened)
    st.write("A saved model ranks later logs by what it learned from an earlier one.")
    with st.container(horizontal=True):
        if not analysis.model:
            title = METHODS[analysis.method].title
            save_and_apply(
                lambda: current_ranking(opened),
                f"{title} on {opened.stored.name}",
                key="ranking",
                label=f"Save the ranking's model ({title})",
                can_apply=False,
            )
        if may_change():
            _offer_to_upload(models)
    entries = models.entries()
    if not entries:
        st.info("No model is saved yet. Save the present ranking's, or train one from labels.")
        return
    for entry in entries:
        with st.container(border=True):
            _show_entry(opened, models, entry)
    st.caption(f"{CONFIDENTIAL} Deleting that log does not delete the model.")


def _offer_to_upload(models: Models) -> None:
    # A new key empties the uploader, or a deleted model would come back from it.
    uploads = st.session_state.get("model uploads", 0)
    with st.popover("Upload a model", icon=":material/upload:", key=f"ask for model {uploads}"):
        key, most = f"model upload {uploads}", MAX_BYTES // 10**6
        if file := st.file_uploader(f"A {SUFFIX} file", key=key, max_upload_size=most):
            try:
                models.add(file.getvalue())
            except InputError as error:
                st.error(plain_message(error))
                return
            st.session_state["model uploads"] = uploads + 1
            st.rerun()


def _show_entry(opened: Opened, models: Models, entry: ModelEntry) -> None:
    card, in_use = entry.card, st.query_params.get("method") == entry.id
    about, actions = st.columns(2, vertical_alignment="center")
    name = card.name if card else "A model that cannot be read"
    badge = " :blue-badge[In use]" * in_use
    about.markdown(
        f"**{plain(shortened(name, 100))}**{badge}  \n:gray[{plain(str(card or entry.problem))}]"
    )
    with actions.container(horizontal=True, horizontal_alignment="right"):
        wanted = not in_use and st.button(
            "Rank this log with it", key=f"use {entry.id}", disabled=not card
        )
        if in_use:
            st.button("Stop using it", on_click=use_method, args=(DEFAULT_METHOD,))
        download("Download", models.path(entry.id).read_bytes, f"model{SUFFIX}", inputs=entry.id)
        if may_change():
            _offer_to_delete(models, entry.id, name, in_use=in_use)
    if not card:
        return
    fold = st.expander(
        "How this log differs from the one it learned from",
        expanded=in_use,
        key=f"drift {entry.id}",
        on_change="rerun",
    )
    if not (fold.open or wanted):
        return
    try:
        model, scope = models.open(entry.id), opened.selection.scope
        drift = awaited(
            f"Comparing this log with that of {quoted(name)}", SavedModel.drift, model, scope
        )
    except InputError as error:
        st.warning(plain_message(error))
        return
    if wanted:
        use_method(entry.id)
        go_to("ranking")
    with fold:
        _show_drift(drift)


def _offer_to_delete(models: Models, model_id: str, name: str, *, in_use: bool) -> None:
    with st.popover("Delete", icon=":material/delete:", key=f"ask to delete {model_id}"):
        st.write(plain(f"Delete {quoted(name)} for everyone who uses this workspace?"))
        if st.button("Delete for good", key=f"delete {model_id}"):
            models.delete(model_id)
            if in_use:
                use_method(DEFAULT_METHOD)
            st.rerun()


def _show_drift(drift: Drift) -> None:
    (st.warning if drift.moved else st.write)("  \n".join(map(plain, drift.notices)))
    table = {
        "What": [shift.title for shift in drift.shifts],
        "Drift": [shift.size.capitalize() for shift in drift.shifts],
        "Index": [shift.index for shift in drift.shifts],
        "Largest change": [shift.largest_change for shift in drift.shifts],
        "New values": [len(shift.unseen) for shift in drift.shifts],
    }
    index = st.column_config.NumberColumn(
        format="%.2f",
        help="The population stability index, less what chance would give. From "
        f"{MODERATE} it is moderate, and from {LARGE} large.",
    )
    st.dataframe(pl.DataFrame(table), column_config={"Index": index}, hide_index=True)
