"""Who has reviewed what, and how far they agree."""

import math
from dataclasses import asdict

import polars as pl
import streamlit as st
from streamlit.column_config import NumberColumn, TextColumn

from core.formatting import MISSING, percent
from core.workspace.review_tables import reviewer_table
from core.workspace.reviewer_agreement import ReviewerAgreement, reviewer_agreement
from pages.widgets.review.key_items import show_standings
from pages.widgets.review.sitting import Sitting

_CHANCE = "1 is full agreement, 0 what chance would give. Blank if every verdict is the same."
_CASE_COLUMNS = {
    "case_id": TextColumn("Case"),
    "verdict": TextColumn("Verdict", help="The majority of those who were sure."),
    "confidence": NumberColumn(
        "Label confidence", format="percent", help="The share of its reviewers who said so."
    ),
    "reviewers": TextColumn("Reviewed by"),
    "notes": TextColumn("Notes"),
}
_PAIR_COLUMNS = {
    "first": TextColumn("Reviewer"),
    "second": TextColumn("With"),
    "cases": NumberColumn("Cases in common"),
    "agreed": NumberColumn("Agreed"),
    "kappa": NumberColumn("Cohen's kappa", format="%.2f", help=_CHANCE),
}


def show_reviewers(sitting: Sitting) -> None:
    cases = sitting.open_cases()
    if not cases:
        st.info("No verdicts to show. Give some under Next case.")
        return
    left, right = st.columns([2, 3], gap="large")
    left.dataframe(reviewer_table(cases.values()), hide_index=True)
    with right:
        _show_agreement(reviewer_agreement(cases.values()))
    split = {
        place: case
        for place, case in cases.items()
        if len({entry.verdict for entry in case.opinions}) > 1
    }
    if split:
        st.subheader("Disagreements", anchor=False)
        st.caption("Click a case to change or add a verdict. A tie stays among the key items.")
        show_standings(sitting, split, _CASE_COLUMNS, noun="disagreement")
    st.subheader("All reviewed cases", anchor=False)
    show_standings(sitting, cases, _CASE_COLUMNS, noun="case")


def _show_agreement(agreement: ReviewerAgreement) -> None:
    if not agreement.cases:
        st.info(
            "No case has two reviewers yet, so there is no agreement to measure. A colleague can "
            "turn on “Give second opinions” under Queue."
        )
        return
    with st.container(horizontal=True):
        st.metric("Cases with several reviewers", f"{agreement.cases:,}")
        st.metric("All agreed on", percent(agreement.unanimous / agreement.cases))
        alpha = MISSING if math.isnan(agreement.alpha) else f"{agreement.alpha:.2f}"
        st.metric("Krippendorff's alpha", alpha, help=_CHANCE)
    pairs = pl.DataFrame([asdict(pair) for pair in agreement.pairs]).fill_nan(None)
    st.dataframe(pairs, column_config=_PAIR_COLUMNS, hide_index=True, placeholder="")
