"""What the tabs share: saying what a log lacks, finding a person, and clicks on charts."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from core.arrays import Ints
from core.errors import not_found
from core.log import EventLog
from core.mining.people import has_people, not_people, people_by_steps
from pages.widgets.case_list import show_cases
from pages.widgets.chart import selected_points
from pages.widgets.clicks import is_new_click
from pages.widgets.navigation import link_to
from pages.widgets.text import plain

_LISTED_PEOPLE = 1000


def lacks_people(log: EventLog) -> bool:
    """If so, it says what to do."""
    if has_people(log):
        return False
    problem = "These cases name no performer."
    if log.resources:
        problem = f"No step here is by a person. {not_people(log)}"
    st.info(plain(f"{problem} The Load page sets the performer column and the system accounts."))
    link_to("load", "Load")
    return True


def lacks_times(log: EventLog) -> bool:
    if not log.has_times:
        st.info("These cases have no times. The Load page sets their column.")
        link_to("load", "Load")
    return not log.has_times


def choose_person(log: EventLog, *, key: str) -> str | None:
    people = people_by_steps(log)["performer"]
    is_long = len(people) > _LISTED_PEOPLE
    person = st.selectbox(
        "Person",
        people.head(_LISTED_PEOPLE).to_list(),
        index=None,
        placeholder="Everyone",
        accept_new_options=is_long,
        help=f"The {_LISTED_PEOPLE:,} busiest are listed. Type any other." if is_long else None,
        key=key,
        persist_state="session",
    )
    if person is not None and person not in people:
        st.warning(plain(str(not_found("person", person, people.head(_LISTED_PEOPLE)))))
        return None
    return person


def clicked_point(figure: go.Figure, *, key: str) -> tuple[Any, int] | None:
    """Shows the figure, and returns `x` and `y` of the point that was just clicked."""
    points = selected_points(figure.update_layout(dragmode=figure.layout.dragmode or False), key)
    point = next(((point["x"], int(point["y"])) for point in points), None)
    return point if is_new_click(point, key=key) else None


@st.dialog("Cases", width="medium")
def open_cases(log: EventLog, cases: Ints, words: str, *, key: str) -> None:
    st.markdown(plain(words))
    show_cases(log, cases, key=key)
