"""A process map that can be panned and zoomed."""

from functools import cache
from pathlib import Path

import streamlit as st

from core.drawing.layout import render
from core.drawing.map_labels import Measure
from core.drawing.process_map import draw_map
from core.errors import InputError
from core.mining.simplify import MapView
from pages.widgets.text import plain

_ASSETS = Path(__file__).parents[2] / "assets"


def show_map(
    view: MapView,
    *,
    key: str,
    measure: Measure = Measure.COUNT,
    across: bool = False,
    height: int = 620,
) -> None:
    """Draw the map under a caption that says what it hides.

    For a log's graph with waiting times on the arrows and working times in the boxes:

        show_map(simplify(directly_follows(log)), key="route", measure=Measure.MEAN)
    """
    drawing = draw_map(view, measure=measure, across=across)
    st.caption(plain(drawing.caption))
    try:
        with st.spinner("Laying out the map"):
            svg = render(drawing.dot).decode()
    except InputError as error:
        st.warning(plain(str(error)))
        return
    # Registered on each run: a registration belongs to one Streamlit runtime, a module does not.
    viewer = st.components.v2.component(
        "graph_viewer", html=_asset("html"), css=_asset("css"), js=_asset("js")
    )
    details = {part_id: part.lines for part_id, part in drawing.parts.items()}
    viewer(key=key, data={"svg": svg, "details": details, "height": height})


@cache
def _asset(suffix: str) -> str:
    return (_ASSETS / f"graph_viewer.{suffix}").read_text(encoding="utf-8")
