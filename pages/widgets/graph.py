"""A diagram that can be panned, zoomed and clicked."""

from collections.abc import Callable, Hashable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import streamlit as st

from core.drawing.diagram import Diagram
from core.drawing.layout import render
from core.errors import InputError
from pages.widgets.text import plain
from pages.widgets.work import UnfinishedError, awaited

_ASSETS = Path(__file__).parents[2] / "assets"


def show_diagram(
    diagram: Diagram,
    *,
    key: str,
    height: int = 620,
    selected: Hashable = None,
    on_select: Callable[[Any], None] | None = None,
) -> None:
    """Draw the diagram under its caption.

    `on_select` is called with the `key` of a clicked box or arrow, before the page runs again.
    The one whose key is `selected` is marked, and brought into view.
    """
    if diagram.caption:
        st.caption(plain(diagram.caption))
    try:
        svg = awaited("Laying out the map", render, diagram.dot()).decode()
    except UnfinishedError:
        return
    except InputError as error:
        st.warning(plain(str(error)))
        return
    parts, drawing = diagram.parts, sha256(svg.encode()).hexdigest()
    keys = {part_id: part.key for part_id, part in parts.items() if on_select and part.selectable}

    def pass_on_click() -> None:
        click = st.session_state[key].get("clicked")
        # A click on a drawing that has since been replaced would name another part.
        if on_select and click and click["drawing"] == drawing and click["part"] in keys:
            on_select(keys[click["part"]])

    # Registered on each run: a registration belongs to one Streamlit runtime, a module does not.
    viewer = st.components.v2.component(
        "graph_viewer", html=_asset("html"), css=_asset("css"), js=_asset("js")
    )
    data = {
        "svg": svg,
        "drawing": drawing,
        "details": {part_id: part.tooltip for part_id, part in parts.items() if part.tooltip},
        "selectable": list(keys),
        "selected": next((part_id for part_id in keys if keys[part_id] == selected), None),
        "selection": None if selected is None else repr(selected),  # even if it is not drawn
        "height": height,
    }
    viewer(key=key, data=data, on_clicked_change=pass_on_click)


@cache
def _asset(suffix: str) -> str:
    return (_ASSETS / f"graph_viewer.{suffix}").read_text(encoding="utf-8")
