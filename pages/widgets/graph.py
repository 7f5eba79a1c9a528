"""A diagram that can be panned, zoomed and clicked."""

from collections.abc import Callable, Hashable
from hashlib import sha256
from typing import Any

import streamlit as st

from core.drawing.diagram import Diagram
from core.drawing.layout import render
from core.errors import InputError
from pages.widgets.component import show_component
from pages.widgets.text import plain, plain_message
from pages.widgets.work import UnfinishedError, awaited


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
        st.warning(plain_message(error))
        return
    parts, drawing = diagram.parts, sha256(svg.encode()).hexdigest()
    keys = {part_id: part.key for part_id, part in parts.items() if on_select and part.selectable}

    def pass_on(click: dict[str, str]) -> None:
        # A click on a drawing that has since been replaced would name another part.
        if on_select and click["drawing"] == drawing and click["part"] in keys:
            on_select(keys[click["part"]])

    data = {
        "svg": svg,
        "drawing": drawing,
        "details": {part_id: part.tooltip for part_id, part in parts.items() if part.tooltip},
        "selectable": list(keys),
        "selected": next((part_id for part_id in keys if keys[part_id] == selected), None),
        "selection": None if selected is None else repr(selected),  # even if it is not drawn
        "height": height,
    }
    show_component("graph_viewer", data, key=key, on_click=pass_on)
