"""Who does which step."""

import polars as pl
import streamlit as st

from core.drawing.grids import performer_grid
from core.formatting import counted, quoted
from core.mining.people import cases_done_by, not_people, performer_table
from pages.widgets.behaviour.parts import choose_person, clicked_point, lacks_people, open_cases
from pages.widgets.download import download_csv
from pages.widgets.filters.state import Opened
from pages.widgets.paging import page_of
from pages.widgets.text import plain
from pages.widgets.work import awaited

_PEOPLE, _ACTIVITIES = 15, 24  # on one page


def show_performers(opened: Opened) -> None:
    log = opened.log
    if lacks_people(log):
        return
    whole = table = awaited("Counting who does what", performer_table, log)
    left, right = st.columns(2)
    with left:
        person = choose_person(log, key=f"performer person {opened.key}")
    step = right.selectbox(
        "People who do the step",
        _busiest(whole, "activity").to_list(),
        index=None,
        placeholder="Any",
        key=f"performer step {opened.key}",
        persist_state="session",
    )
    if person is not None:
        table = table.filter(performer=person)
    if step is None:
        ranked = table["performer"].unique(maintain_order=True)
    else:
        ranked = _busiest(table.filter(activity=step), "performer")
    if ranked.is_empty():
        st.info("This person never does this step. Clear one of the two.")
        return

    key, grid = f"{opened.key} {person!r} {step!r}", st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        rows = page_of(len(ranked), _PEOPLE, noun="performer", key=f"performer page {key}")
        people = ranked[rows].to_list()
        done = _busiest(table.filter(pl.col("performer").is_in(people)), "activity").to_list()
        done.sort(key=lambda name: name != step)
        key += f" {rows.start}"
        part_of_steps = page_of(len(done), _ACTIVITIES, noun="step", key=f"performer steps {key}")
        download_csv("Everyone", whole.clone, "performers.csv", inputs=opened.key)
    activities = done[part_of_steps]
    with grid:
        st.caption(
            plain(
                f"Showing {len(people):,} of {counted(len(ranked), 'person', 'people')}, the "
                f"busiest first, and {len(activities):,} of their "
                f"{counted(len(done), 'activity', 'activities')}. Click a count for its cases. "
                f"{not_people(log)}"
            )
        )
        figure = performer_grid(table, people, activities)
        cell = clicked_point(figure, key=f"performer grid {key} {part_of_steps.start}")
    if cell:
        performer, activity = people[int(cell[0])], activities[cell[1]]
        words = f"In which {quoted(performer)} does {quoted(activity)}."
        cases = cases_done_by(log, performer, activity)
        open_cases(log, cases, words, key=f"performer {opened.key} {performer!r} {activity!r}")


def _busiest(table: pl.DataFrame, column: str) -> pl.Series:
    totals = table.group_by(column).agg(pl.col("steps").sum())
    return totals.sort("steps", column, descending=[True, False])[column]
