"""The pages, for a log of which a cluster left only the map and the top cases."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from core.drawing.map_labels import share_of_cases
from core.formatting import counted
from core.map_parts import figures_of, meaning_of
from core.mining.graph import Subject
from core.workspace.merged_runs import MergedRun, open_run
from core.workspace.store import Workspace
from pages.widgets.case_list import show_cases
from pages.widgets.load.attempt import show_problem, show_reading
from pages.widgets.load.choose import choose_log
from pages.widgets.look import title_row
from pages.widgets.map_view import show_map
from pages.widgets.merged_cases import show_top_case, show_top_cases
from pages.widgets.navigation import PAGES
from pages.widgets.next_step import show_links
from pages.widgets.text import plain


def show(page: str) -> None:
    run = _opened(str(Workspace.default().root), st.query_params["log"])
    st.sidebar.caption(plain(f"Log: {run.entry.name}, from a cluster"))
    if page == "case":
        show_top_case(run)
        return
    if page == "load":
        choose_log(run.entry.name)
        if not (show_reading() or show_problem()):
            _show_overview(run)
        return
    title_row(PAGES[page][0])
    if page == "map":
        st.caption(f"All {_extent(run)}, counted on a cluster.")
        show_map(run.merged, partial(_details, run), log_id=run.id, key=run.id)
    elif page == "ranking":
        show_top_cases(run)
    else:
        st.info(
            "This page needs the whole log, and this one was read on a cluster. Its map and its "
            "top cases are here. To review those, download their events on the Ranking page, and "
            "load that file."
        )
        _link_to_results()


@st.cache_resource(max_entries=4, show_spinner="Opening the result")
def _opened(root: str, run_id: str) -> MergedRun:
    return open_run(Workspace(root), run_id)


def _extent(run: MergedRun) -> str:
    return f"{counted(run.entry.n_cases, 'case')} and {counted(run.entry.n_events, 'event')}"


def _show_overview(run: MergedRun) -> None:
    st.write(
        f"A cluster mapped and ranked {_extent(run)}. This computer holds the map, and the "
        f"{counted(run.log.n_cases, 'case')} that ranked highest."
    )
    _link_to_results()
    st.markdown("\n".join(f"- {plain(text)}" for text in run.entry.notices))


def _link_to_results() -> None:
    show_links("Next", ("map", "See the process map"), ("ranking", "See the top cases"))


def _details(run: MergedRun, subject: Subject) -> Callable[[], None] | None:
    if (row := figures_of(run.merged.graph, subject)) is None:
        return None
    title, condition = meaning_of(subject)

    def show_details() -> None:
        cases = np.flatnonzero(condition.cases(run.log))
        st.subheader(plain(title), anchor=False)
        st.markdown(f"**{plain(share_of_cases(row['cases'], run.entry.n_cases))}**")
        st.caption(f"Among the top {run.log.n_cases:,}, whose events are here: {len(cases):,}.")
        if len(cases):
            show_cases(run.log, cases, key=f"{run.id} {condition!r}", page_size=7)

    return show_details
