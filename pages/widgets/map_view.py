"""A process map with its settings, downloads and tables, and a place beside it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.log import EventLog
from core.maps import MAP_FORMATS, ProcessMap
from core.mining.graph import Subject
from core.mining.merged import MergedGraph
from pages.widgets.download import download
from pages.widgets.graph import show_diagram
from pages.widgets.map_controls import choose_detail, choose_map
from pages.widgets.map_rare_list import show_rare_list, step_through, with_selected_path
from pages.widgets.map_selection import select, selected, show_boundaries
from pages.widgets.map_tables import show_tables

# What draws the details of an activity or path; None if the log does not have it.
Details = Callable[[Subject], Callable[[], None] | None]


def show_map(log: EventLog | MergedGraph, details: Details, *, log_id: str, key: str) -> None:
    """`key` differs wherever the log's cases do."""
    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    process_map, thresholds = choose_map(log, toolbar)
    picture, beside = st.columns([9, 5], gap="medium")
    with picture:
        process_map = choose_detail(process_map, log_id=log_id)
        process_map = with_selected_path(process_map, selected(), key=key)
        show_diagram(
            process_map.diagram,
            key="process map",
            height=560,
            selected=selected(),
            on_select=select,
        )
    with beside:
        _show_beside(process_map, details, key)

    inputs = (key, thresholds, process_map.settings)
    with toolbar:
        st.space("stretch")
        with st.popover("Download", icon=":material/download:"):
            for file_format in MAP_FORMATS:
                label = file_format.upper()
                label += ", with every path" if file_format == "json" else ", as shown"
                make = partial(process_map.content, file_format)
                download(label, make, f"process-map.{file_format}", inputs=inputs)
    show_tables(log, process_map.view, thresholds=thresholds, inputs=inputs)


def _show_beside(process_map: ProcessMap, details: Details, key: str) -> None:
    """What is selected, or else what there is to select."""
    subject, rare = selected(), process_map.rare_view
    if subject is not None and (show_details := details(subject)):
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
        show_details()
    elif rare:
        show_rare_list(rare, key=key)
    else:
        show_boundaries(process_map.graph, key=key)
