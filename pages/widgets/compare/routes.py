"""The difference map. A step or a path leads to its cases."""

from collections.abc import Callable
from functools import partial

import polars as pl
import streamlit as st

from core.comparison.comparison import Comparison
from core.comparison.routes import Routes, cases_through, compare_routes
from core.drawing.difference_map import USUAL_STEPS, difference_map
from core.drawing.map_labels import heading
from core.formatting import percent, shortened
from core.mining.simplify import MOST_ACTIVITIES
from pages.widgets.clicks import selected_row
from pages.widgets.compare.groups import show_group_cases
from pages.widgets.download import download, download_csv
from pages.widgets.graph import show_diagram
from pages.widgets.text import plain
from pages.widgets.work import awaited

_LISTED = 50


def compared_routes(comparison: Comparison) -> Routes:
    return awaited("Comparing the routes", compare_routes, comparison.log, comparison.groups)


def show_difference_map(comparison: Comparison, key: str) -> None:
    routes = compared_routes(comparison)
    steps = most = min(routes.steps.height, MOST_ACTIVITIES)
    picture, beside = st.columns([3, 2], gap="medium")
    if most > 2:
        steps = beside.slider("Steps drawn", 1, most, min(USUAL_STEPS, most), key=f"steps {key}")
    diagram = difference_map(comparison, steps=steps)
    choice = f"difference map choice {key}"
    part = st.session_state.get(choice)
    with picture:
        select = partial(st.session_state.__setitem__, choice)
        show_diagram(diagram, key="difference map", height=560, selected=part, on_select=select)
    with beside:
        if part is None:
            _show_strongest(comparison, key, select)
        else:
            st.button(
                "All differences", icon=":material/arrow_back:", on_click=select, args=(None,)
            )
            st.markdown(f"**{plain(heading(part))}**")
            show_group_cases(comparison, f"{key} {part!r}", cases_through(comparison.log, part))
        with st.container(horizontal=True):
            make = partial(diagram.picture, "svg")
            download("Map", make, "difference-map.svg", inputs=(key, steps))
            download_csv("Every step", lambda: routes.steps, "compared-steps.csv", inputs=key)
            download_csv("Every path", lambda: routes.paths, "compared-paths.csv", inputs=key)


def _show_strongest(comparison: Comparison, key: str, select: Callable[[object], None]) -> None:
    defining = comparison.groups[0].steps | comparison.groups[1].steps
    strongest = comparison.routes.strongest(_LISTED, besides=defining)
    if not strongest:
        st.info("No step or path differs clearly. Click one on the map for its cases.")
        return
    st.caption("The widest gaps, drawn or not. Click here or on the map for the cases.")
    rows = [(heading(part), percent(first), percent(second)) for part, first, second in strongest]
    shares = {
        side: st.column_config.TextColumn(shortened(group.name, 12), width=80, alignment="right")
        for side, group in zip(("first", "second"), comparison.groups, strict=True)
    }
    table = pl.DataFrame(rows, ["part", *shares], orient="row")
    columns = {"part": st.column_config.TextColumn("Step or path", width=250), **shares}
    if (row := selected_row(table, columns, key=f"strongest routes {key}")) is not None:
        select(strongest[row][0])
        st.rerun()
