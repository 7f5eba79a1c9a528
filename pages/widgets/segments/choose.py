"""Which segments the page shows: found afresh by some method, or saved ones."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.log import EventLog
from core.progress import Progress, unwatched
from core.scoring.segments.fitting import segment_with
from core.scoring.segments.partition import DISTANCES
from core.scoring.segments.segmentation import Segmentation, assign_segments
from core.scoring.segments.settings import CLUSTERERS, MOST_SEGMENTS, MOST_SIDE, SIDE, Settings
from core.workspace.models import Models
from core.workspace.store import Workspace
from pages.widgets.download import download_csv
from pages.widgets.filters.state import Opened
from pages.widgets.models.saving import save_and_apply
from pages.widgets.text import plain
from pages.widgets.work import awaited

_AUTOMATIC = "automatic"


@dataclass(frozen=True, eq=False)
class Shown:
    opened: Opened
    found: Segmentation  # of the cases in scope
    choice: str  # the settings, or the id of saved segments

    @classmethod
    def of(cls, opened: Opened, settings: Settings, title: str) -> "Shown":
        found = awaited(title, _segmented, opened.selection.scope, settings)
        return cls(opened, found, str(settings))

    @property
    def log(self) -> EventLog:
        return self.found.log

    @property
    def key(self) -> str:
        """Differs for each log, scope, view and segmentation."""
        return f"{self.opened.key} {self.choice}"

    @property
    def lasting_key(self) -> str:
        """The same in every view, so that a chosen segment stays chosen under a new filter."""
        return f"{self.opened.stored.id} {st.query_params.get('scope')} {self.choice}"


def choose_segments(opened: Opened, toolbar: DeltaGenerator) -> Shown:
    models = Models(Workspace.default())
    saved = {
        entry.id: f"Saved: {entry.card.name}"
        for entry in models.entries()
        if entry.card and entry.card.method == "segments"
    }
    titles = {_AUTOMATIC: "Automatic"} | {name: own.title for name, own in CLUSTERERS.items()}
    with toolbar.popover("Method", icon=":material/tune:"):
        choice = st.selectbox(
            "Group the cases by",
            [*titles, *saved],
            format_func=(titles | saved).__getitem__,
            key="segments method",
            persist_state="session",
            width=320,
        )
        asked = {} if choice in saved else _settings(choice)
    if choice in saved:
        found = awaited(
            "Placing the cases in the saved segments",
            assign_segments,
            opened.selection.scope,
            models.open(choice),
        )
        shown = Shown(opened, found, choice)
    else:
        shown = Shown.of(opened, Settings(**asked), "Grouping the cases")
    with toolbar:
        keep(shown)
    named = [] if choice not in CLUSTERERS else [f"Grouped by {titles[choice]}."]
    st.caption(plain(" ".join(["Similar cases form a segment.", *named, *shown.found.notices])))
    if shown.found.caution:
        st.warning(plain(shown.found.caution))
    return shown


def keep(shown: Shown, what: str = "segments") -> None:
    """Buttons that save the segments and download each case's."""
    found = shown.found
    if not found.ranking.is_applied:
        name = f"{CLUSTERERS[found.model.method].title} {what} of {shown.opened.stored.name}"
        save_and_apply(lambda: found.ranking, name, key=what, label=f"Save these {what}")
    download_csv("Each case's segment", found.case_table, f"{what}.csv", inputs=shown.key)


def _segmented(
    log: EventLog, settings: Settings, *, progress: Progress = unwatched
) -> Segmentation:
    found = segment_with(log, settings, progress=progress)
    progress(0.95, "Describing the segments")
    _ = found.table, found.tree, found.ranking
    return found


def _settings(choice: str) -> dict[str, Any]:
    method = None if choice == _AUTOMATIC else choice
    own = CLUSTERERS[method or "kmeans"]
    st.caption(own.about if method else "Chosen from the number of cases and the kinds of column.")
    asked: dict[str, Any] = {"method": method}

    def kept(name: str) -> dict[str, Any]:
        return {"key": f"segments {name}", "persist_state": "session"}

    if "segments" in own.takes:
        asked["segments"] = st.number_input(
            "Number of segments", 2, MOST_SEGMENTS, None, placeholder="Automatic", **kept("count")
        )
    if "side" in own.takes:
        side = st.number_input("Nodes along each side", 2, MOST_SIDE, SIDE, **kept("side"))
        asked["side"] = None if side == SIDE else side
    if "distance" in own.takes:
        asked["distance"] = st.selectbox(
            "Distance", list(DISTANCES), format_func=str.capitalize, **kept("distance")
        )
    if "radius" in own.takes:
        asked["radius"] = st.number_input(
            "Radius", 0.01, None, None, 0.1, placeholder="Automatic", **kept("radius")
        )
    return asked
