"""The dotted chart. A dot opens its case."""

import streamlit as st

from core.drawing.dotted_chart import Axis, dotted_chart
from core.drawing.style import SERIES
from core.mining.dots import RowOrder, dots_of
from pages.widgets.behaviour.parts import clicked_point, lacks_times
from pages.widgets.filters.state import Opened
from pages.widgets.navigation import go_to
from pages.widgets.work import awaited

_AXES: dict[Axis, str] = {"date": "Date", "elapsed": "Time in the case", "hour": "Time of day"}
_ORDERS: dict[RowOrder, str] = {"start": "Start", "duration": "Duration"}


def show_dotted_chart(opened: Opened) -> None:
    log = opened.log
    if lacks_times(log):
        return
    toolbar = st.container(horizontal=True)
    axis = toolbar.selectbox("Across", _AXES, format_func=_AXES.__getitem__, width=180)
    order = toolbar.selectbox("Cases by", _ORDERS, format_func=_ORDERS.__getitem__, width=140)
    dots = awaited("Placing the dots", dots_of, log, order=order)
    with toolbar:
        counts = dots.table["activity"].value_counts()
        names = counts.sort("count", "activity", descending=[True, False])["activity"].to_list()
        coloured = st.multiselect(
            "Steps in colour",
            names,
            names[: len(SERIES)],
            max_selections=len(SERIES),
            key=f"dot colours {opened.key}",
            persist_state="session",
        )
    st.caption(
        f"{dots.coverage} Click a dot to open its case. Drag to zoom; double-click to undo. "
        "Double-click a step in the legend to see it alone."
    )
    figure = dotted_chart(dots, coloured, axis=axis)
    if dot := clicked_point(figure, key=f"dots {opened.key} {axis} {order}"):
        go_to("case", case=log.case_ids[int(dots.cases[dot[1]])])
