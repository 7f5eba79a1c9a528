"""The button that saves a ranking's model, on any page that has one."""

from collections.abc import Callable

import streamlit as st

from core.formatting import quoted
from core.scoring.ranking import Ranking
from core.workspace.models import Models
from core.workspace.store import Workspace
from pages.widgets.access import may_change
from pages.widgets.navigation import go_to
from pages.widgets.ranking import use_method
from pages.widgets.work import awaited

_LONGEST_NAME = 100


def save_and_apply(
    rank: Callable[[], Ranking],
    name: str,
    *,
    key: str,
    label: str = "Save this model",
    threshold: float | None = None,
    can_apply: bool = True,
) -> None:
    """Asks for a name. `rank` gives the ranking whose model is saved."""
    if not may_change():
        st.button(label, icon=":material/save:", disabled=True, key=f"cannot save {key}")
        return
    with st.popover(label, icon=":material/save:"):
        chosen = st.text_input(
            "Name", name[:_LONGEST_NAME], _LONGEST_NAME, key=f"name {key} {name}", width=420
        )
        with st.container(horizontal=True):
            apply = can_apply and st.button(
                "Save, and rank this log with it", type="primary", key=f"apply {key}"
            )
            save = st.button("Save", key=f"save {key}")
        if not (save or apply):
            return
        store, title = Models(Workspace.default()).save, f"Saving {quoted(chosen)}"
        model_id = awaited(title, store, rank(), name=chosen, threshold=threshold)
        if apply:
            use_method(model_id)
            go_to("ranking")
        st.success("Saved. The Models page lists it under “Saved models”.")
