"""A diagram that can be panned and zoomed."""

from functools import cache
from pathlib import Path

import streamlit as st

from core.drawing.diagram import Diagram
from core.drawing.layout import render
from core.errors import InputError
from pages.widgets.text import plain

_ASSETS = Path(__file__).parents[2] / "assets"


def show_diagram(diagram: Diagram, *, key: str, height: int = 620) -> None:
    """Draw the diagram under its caption."""
    if diagram.caption:
        st.caption(plain(diagram.caption))
    try:
        with st.spinner("Laying out the map"):
            svg = render(diagram.dot()).decode()
    except InputError as error:
        st.warning(plain(str(error)))
        return
    # Registered on each run: a registration belongs to one Streamlit runtime, a module does not.
    viewer = st.components.v2.component(
        "graph_viewer", html=_asset("html"), css=_asset("css"), js=_asset("js")
    )
    details = {part_id: part.tooltip for part_id, part in diagram.parts.items() if part.tooltip}
    viewer(key=key, data={"svg": svg, "details": details, "height": height})


@cache
def _asset(suffix: str) -> str:
    return (_ASSETS / f"graph_viewer.{suffix}").read_text(encoding="utf-8")
