"""The rare paths as a list, and a way through them one by one."""

from dataclasses import replace

import polars as pl
import streamlit as st
from streamlit.column_config import NumberColumn, TextColumn

from core.drawing.map_labels import heading
from core.maps import ProcessMap
from core.mining.graph import Subject, link_of, link_place, with_units
from core.mining.rare_paths import RareView
from pages.widgets.download import download_csv
from pages.widgets.map_selection import select, select_on_click
from pages.widgets.paging import page_of

_ROWS_A_PAGE = 14


def with_selected_path(process_map: ProcessMap, subject: Subject | None, *, key: str) -> ProcessMap:
    """The map with a rare path that was picked from below those that are drawn.

    It stays until another takes its place, so that a click on the map never changes the layout.
    """
    view, key = process_map.rare_view, f"extra rare path {key}"
    if view is None:
        return process_map
    if (
        isinstance(subject, tuple)
        and (link_place(view.paths, subject) or 0) >= view.drawn.height > 0
    ):
        st.session_state[key] = subject
    extra = st.session_state.get(key)
    return replace(process_map, also_drawn=extra) if extra else process_map


def show_rare_list(view: RareView, *, key: str) -> None:
    st.subheader("Rare paths", anchor=False)
    if view.paths.is_empty():
        st.info("No path is this rare. Choose a larger share of cases, or remove a filter.")
        return
    key = f"rare paths {key} {view.limit}"
    paths = view.paths.with_columns(pl.col("skips").list.join(", "))
    st.caption("Shortcuts past a usual step come first, then the rarest. Click one for its cases.")
    table_place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(paths.height, _ROWS_A_PAGE, noun="path", key=key)
        download_csv("All rare paths", lambda: with_units(paths), "rare-paths.csv", inputs=key)
    links = [link_of(row) for row in paths[page].to_dicts()]
    shown = paths[page].select("cases", pl.Series("path", map(heading, links)), "skips")
    with table_place:
        select_on_click(
            shown if shown["skips"].count() else shown.drop("skips"),
            links.__getitem__,
            columns={
                "cases": NumberColumn("Cases", format="%,d", width=56),
                "path": TextColumn("Path"),
                "skips": TextColumn("Goes past"),
            },
            key=f"{key} {page.start}",
            height="content",
            placeholder="",
        )


def step_through(view: RareView, subject: Subject) -> None:
    """Previous and Next, if the subject is on the list."""
    place = None if isinstance(subject, str) else link_place(view.paths, subject)
    if place is None:
        return
    st.space("stretch")
    for label, other in (("Previous", place - 1), ("Next", place + 1)):
        exists = 0 <= other < view.paths.height
        link = link_of(view.paths.row(other, named=True)) if exists else None
        st.button(label, type="tertiary", disabled=not exists, on_click=select, args=(link,))
