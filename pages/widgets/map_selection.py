"""The activity or path that is selected on the Process map page, and the lists that select one."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import polars as pl
import streamlit as st

from core.drawing.boundary_bars import boundary_bars
from core.drawing.map_labels import share_of_cases
from core.map_parts import MapPart
from core.mining.graph import Marker, ProcessGraph, Subject
from pages.widgets.case_list import show_cases
from pages.widgets.clicks import fixed_table
from pages.widgets.component import show_component
from pages.widgets.filters.state import Opened, set_filters
from pages.widgets.ranking_basis import note_varying_amounts
from pages.widgets.text import plain

_BARS, _MORE_BARS = 6, 15


def selected() -> Subject | None:
    """It outlasts the page, since people come back from each case that they open."""
    subject: Subject | None = st.session_state.get(_selection_key())
    return subject


def select(subject: Subject | None) -> None:
    st.session_state[_selection_key()] = subject


def show_part(opened: Opened, part: MapPart) -> None:
    log = opened.log
    st.subheader(plain(part.title), anchor=False)
    lines = [f"**{plain(share_of_cases(len(part.cases), log.n_cases))}**", *map(plain, part.facts)]
    st.markdown("  \n".join(lines))
    note_varying_amounts(log)
    is_all = len(part.cases) == log.n_cases
    with st.container(horizontal=True, gap="xsmall"):
        for label, icon, exclude in (
            ("Keep these cases", "filter_alt", False),
            ("Leave them out", "block", True),
        ):
            # Added even if it is there already: cutting steps out since then may have renewed it.
            filters = (*opened.selection.view_filters, replace(part.condition, exclude=exclude))
            st.button(
                label,
                icon=f":material/{icon}:",
                disabled=is_all,
                help="These are all the cases in view." if is_all else None,
                on_click=set_filters,
                args=("view", filters),
            )
    show_cases(log, part.cases, key=f"{opened.key} {part.condition!r}", page_size=7)


def show_boundaries(graph: ProcessGraph, *, key: str) -> None:
    st.subheader("Cases start with", anchor=False)
    _boundary_bars(graph.start_activities, lambda name: (Marker.START, name), f"starts {key}")
    st.subheader("Cases end with", anchor=False)
    _boundary_bars(graph.end_activities, lambda name: (name, Marker.END), f"ends {key}")


def select_on_click(
    shown: pl.DataFrame,
    subject_of: Callable[[int], Subject],
    *,
    columns: Mapping[str, Any],
    key: str,
    **look: Any,
) -> None:
    """A table in which a click selects what `subject_of` makes of the row's number."""
    fixed_table(shown, columns, key=key, on_click=lambda row: select(subject_of(row)), **look)


def _boundary_bars(table: pl.DataFrame, subject_of: Callable[[str], Subject], key: str) -> None:
    most = st.session_state.get(f"bars of {key}", _BARS)
    bars = boundary_bars(table, most=most)

    def select_bar(click: dict[str, int]) -> None:
        if bars[click["place"]]["is_rest"]:
            st.session_state[f"bars of {key}"] = most + _MORE_BARS
        else:
            select(subject_of(bars[click["place"]]["name"]))

    show_component("bars", {"bars": bars}, key=f"{key} {most}", on_click=select_bar)


def _selection_key() -> str:
    return f"map selection {st.query_params['log']}"
