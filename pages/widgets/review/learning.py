"""What the verdicts have taught the ranking, and the cases like the one on show."""

import polars as pl
import streamlit as st

from pages.widgets.case_list import case_facts, open_on_click
from pages.widgets.review.sitting import Sitting
from pages.widgets.text import plain

_COLUMNS = {
    "case_id": "Case",
    "verdict": "Verdict",
    "amount": st.column_config.TextColumn("Amount", alignment="right"),
    "reasons": st.column_config.TextColumn("Reasons", width=820),
}


def show_learning(sitting: Sitting, case: int) -> None:
    learned = sitting.review.learned
    with st.container(horizontal=True):
        why = [] if sitting.withholds else learned.why(case)
        st.container().markdown(f"**Why now:** {plain(' '.join(why))}" if why else "")
        lessons = st.toggle("What it has learned", key="lessons", persist_state="session")
        similar = st.toggle("Similar cases", key="similar cases", persist_state="session")
    if lessons and sitting.withholds:
        st.caption("Hidden until you have given the second opinions that were asked for.")
    elif lessons:
        nothing = "Nothing yet. The ranking learns from key items and from cases that are none."
        st.markdown("\n".join(f"- {plain(lesson)}" for lesson in learned.lessons()) or nothing)
    if similar:
        _show_similar(sitting, case)


def _show_similar(sitting: Sitting, case: int) -> None:
    review = sitting.review
    cases = review.learned.similar(case, in_view=sitting.opened.selection.in_view)
    if not len(cases):
        st.caption("There is no other case in view.")
        return
    statuses = [
        "" if not standing else "Reviewed" if sitting.is_withheld(standing) else standing.status
        for standing in map(review.cases.get, cases.tolist())
    ]
    table = case_facts(review.ranking.log, cases).with_columns(
        review.ranking.table(cases)["reasons"],
        verdict=pl.Series([status.capitalize() for status in statuses]),
    )
    open_on_click(table, _COLUMNS, key=f"similar {sitting.opened.key} {case}")
    st.caption("The nearest first. Click one to open it and give it a verdict.")
