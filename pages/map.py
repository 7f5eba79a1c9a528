"""Process map: how cases move through the log's activities."""

from functools import partial

import streamlit as st

from core.drawing.boundary_chart import boundary_chart
from core.maps import MAP_FORMATS, ProcessMap
from pages.widgets.chart import chart
from pages.widgets.download import download
from pages.widgets.filters.bar import require_view
from pages.widgets.graph import show_diagram
from pages.widgets.map_controls import choose_detail, choose_graph, choose_measure
from pages.widgets.map_tables import show_tables


def show() -> None:
    st.title("Process map")
    opened = require_view()

    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    with toolbar:
        graph, thresholds = choose_graph(opened.log)
        measure = choose_measure(opened.log)
        across = st.toggle("Left to right")
    picture, beside = st.columns([3, 1], gap="medium")
    with picture:
        process_map = choose_detail(ProcessMap(graph, measure, across=across), log_id=opened.key)
        view = process_map.view
        show_diagram(process_map.diagram, key="process map", height=560)
    with beside:
        st.subheader("Cases start with", anchor=False)
        chart(boundary_chart(graph.start_activities), key="start activities")
        st.subheader("Cases end with", anchor=False)
        chart(boundary_chart(graph.end_activities), key="end activities")

    inputs = (opened.key, thresholds, measure, across, view.activities.height, view.edges.height)
    with toolbar:
        st.space("stretch")
        with st.popover("Download", icon=":material/download:"):
            for file_format in MAP_FORMATS:
                label = file_format.upper()
                label += ", with every path" if file_format == "json" else ", as shown"
                make = partial(process_map.content, file_format)
                download(label, make, f"process-map.{file_format}", inputs=inputs)
    show_tables(opened.log, view, thresholds=thresholds, inputs=inputs)
