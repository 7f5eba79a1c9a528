"""When in the week the work is done."""

import streamlit as st

from core.drawing.grids import week_grid
from core.drawing.week_words import clock_in_words, off_hours_in_words
from core.mining.people import has_people, not_people
from core.mining.week import NO_HOUR, WEEKDAYS, Doers, cases_at, week_counts, week_table
from pages.widgets.behaviour.parts import clicked_point, lacks_times, open_cases
from pages.widgets.download import download_csv
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain
from pages.widgets.work import awaited

_DOERS: dict[Doers, str] = {
    "people": "People",
    "others": "System accounts and no performer",
    "all": "All steps",
}


def show_week(opened: Opened) -> None:
    log = opened.log
    if lacks_times(log):
        return
    by: Doers = "all"
    if has_people(log) and not_people(log):
        by = st.segmented_control(
            "Steps by",
            list(_DOERS),
            default="people",
            format_func=_DOERS.__getitem__,
            required=True,
            label_visibility="collapsed",
        )
    counts = awaited("Counting steps by the hour", week_counts, log, by)
    key = f"week {opened.key} {by}"
    if not counts.any():
        st.info("None of these steps has a time. Choose other steps.")
        return
    st.write(off_hours_in_words(counts))
    cell = clicked_point(week_grid(counts), key=key)
    others = not_people(log) if by == "people" else ""
    st.caption(plain(f"Click a count for its cases. {clock_in_words(log)} {others}"))
    if cell:
        hour, weekday = int(cell[0]), cell[1]
        when = "without a time of day" if hour == NO_HOUR else f"from {hour:02}:00 to {hour:02}:59"
        words = f"With such a step on a {WEEKDAYS[weekday]} {when}."
        open_cases(log, cases_at(log, by, weekday, hour), words, key=f"{key} {cell}")
    download_csv("Counts", lambda: week_table(log, by), "weekday-by-hour.csv", inputs=key)
