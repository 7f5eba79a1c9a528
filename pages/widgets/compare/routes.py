"""The difference map. A step or a path leads to its cases."""

from functools import partial

import streamlit as st

from core.comparison.comparison import Comparison
from core.comparison.routes import cases_through
from core.drawing.difference_map import USUAL_STEPS, difference_map, part_name
from core.mining.simplify import MOST_ACTIVITIES
from pages.widgets.compare.groups import show_group_cases
from pages.widgets.download import download, download_csv
from pages.widgets.graph import show_diagram
from pages.widgets.text import plain


def show_difference_map(comparison: Comparison, key: str) -> None:
    routes = comparison.routes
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
            st.info("Click a step or a path to see its cases in each group.")
        else:
            st.markdown(f"**{plain(part_name(part))}**")
            show_group_cases(comparison, f"{key} {part!r}", cases_through(comparison.log, part))
        with st.container(horizontal=True):
            make = partial(diagram.picture, "svg")
            download("Map", make, "difference-map.svg", inputs=(key, steps))
            download_csv("Every step", lambda: routes.steps, "compared-steps.csv", inputs=key)
            download_csv("Every path", lambda: routes.paths, "compared-paths.csv", inputs=key)
