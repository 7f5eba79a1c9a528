"""Process map: how cases move through the log's activities."""

from functools import partial

import streamlit as st

from core.map_parts import map_part
from core.maps import MAP_FORMATS, ProcessMap
from pages.widgets.download import download
from pages.widgets.filters.bar import require_view
from pages.widgets.filters.state import Opened
from pages.widgets.graph import show_diagram
from pages.widgets.map_controls import choose_detail, choose_map
from pages.widgets.map_rare_list import show_rare_list, step_through, with_selected_path
from pages.widgets.map_selection import select, selected, show_boundaries, show_part
from pages.widgets.map_tables import show_tables
from pages.widgets.work import awaited


def show() -> None:
    st.title("Process map")
    opened = require_view()

    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    process_map, thresholds = choose_map(opened.log, toolbar)
    picture, beside = st.columns([8, 5], gap="medium")
    with picture:
        process_map = choose_detail(process_map, log_id=opened.stored.id)
        process_map = with_selected_path(process_map, selected(), key=opened.key)
        show_diagram(
            process_map.diagram,
            key="process map",
            height=560,
            selected=selected(),
            on_select=select,
        )
    with beside:
        _show_beside(opened, process_map)

    inputs = (opened.key, thresholds, process_map.settings)
    with toolbar:
        st.space("stretch")
        with st.popover("Download", icon=":material/download:"):
            for file_format in MAP_FORMATS:
                label = file_format.upper()
                label += ", with every path" if file_format == "json" else ", as shown"
                make = partial(process_map.content, file_format)
                download(label, make, f"process-map.{file_format}", inputs=inputs)
    show_tables(opened.log, process_map.view, thresholds=thresholds, inputs=inputs)


def _show_beside(opened: Opened, process_map: ProcessMap) -> None:
    """What is selected, or else what there is to select."""
    subject, rare = selected(), process_map.rare_view
    if subject is not None and (
        part := awaited("Finding its cases", map_part, opened.log, subject)
    ):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "All rare paths" if rare else "Start and end activities",
                icon=":material/arrow_back:",
                type="tertiary",
                on_click=select,
                args=(None,),
            )
            if rare:
                step_through(rare, subject)
        show_part(opened, part)
    elif rare:
        show_rare_list(rare, key=opened.key)
    else:
        show_boundaries(process_map.graph, key=opened.key)
