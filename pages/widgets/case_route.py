"""A case's route, beside what is usual in the log."""

import polars as pl
import streamlit as st
from streamlit.column_config import Column, NumberColumn

from core.drawing.map_labels import Measure
from core.drawing.overlays import draw_route
from core.drawing.process_map import draw_map
from core.formatting import percent
from core.log import EventLog
from core.mining.case import case_paths, one_case
from core.mining.dfg import directly_follows
from core.mining.simplify import simplify
from pages.widgets.case_tables import in_words
from pages.widgets.clicks import fixed_table
from pages.widgets.graph import show_diagram
from pages.widgets.paging import page_of
from pages.widgets.work import awaited

_ROWS_A_PAGE = 500


def show_route(log: EventLog, index: int) -> None:
    case = one_case(log, index)
    if case.n_events == 1:
        st.info("This case has a single step, so it has no route. The step is under Steps.")
        return
    picture, beside = st.columns(2, gap="medium")
    with picture:
        if st.toggle(
            "This case alone, with its times" if case.has_times else "This case alone",
            key="route alone",
            persist_state="session",
        ):
            measure = Measure.MEDIAN if case.has_times else Measure.COUNT
            diagram = draw_map(simplify(directly_follows(case)), measure=measure)
        else:
            diagram = draw_route(
                awaited("Counting the log's paths", directly_follows, log), directly_follows(case)
            )
        show_diagram(diagram, key="case map", height=560)
    with beside:
        st.caption(
            "Read a row as: this step was directly followed by that one, so many times. "
            "The last column counts the cases in the log that do the same."
        )
        paths = case_paths(log, index)
        paths = paths[page_of(paths.height, _ROWS_A_PAGE, noun="path", key=f"paths {index}")]
        shares = [f"{cases:,} ({percent(cases / log.n_cases)})" for cases in paths["log_cases"]]
        paths = paths.with_columns(log_cases=pl.Series(shares))
        fixed_table(
            in_words(paths, "wait", "log_wait") if log.has_times else paths.drop("^.*wait$"),
            key=f"path table {index}",
            placeholder="",
            height="content" if paths.height <= 15 else 560,
            columns={
                "source": Column("Step", width=125),
                "target": Column("Followed by", width=125),
                "count": NumberColumn("Times", format="%,d"),
                "wait": Column("Wait", help="The median, where the path is taken more than once."),
                "log_wait": Column("Usual wait", help="The median on this path in the whole log."),
                "log_cases": Column("Cases", help="That take this path, this one included."),
            },
        )
