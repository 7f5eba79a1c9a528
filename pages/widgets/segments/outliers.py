"""The cases that fit no segment."""

import polars as pl
import streamlit as st

from core.features.labels import case_labels
from core.formatting import counted
from core.scoring.segments.model import OUTLIERS
from core.scoring.segments.segmentation import FURTHEST_SHARE
from pages.widgets.case_list import case_facts, open_on_click
from pages.widgets.paging import page_of
from pages.widgets.picked_row import TWO_LINES
from pages.widgets.ranked_list import AMOUNT, LABEL
from pages.widgets.segments.choose import Shown

_COLUMNS = {
    "case_id": st.column_config.TextColumn("Case", width=110),
    "segment": st.column_config.TextColumn("Segment", width=80),
    "amount": AMOUNT,
    "label": LABEL,
    "why": st.column_config.TextColumn("How it differs", width=760),
}


def show_outliers(shown: Shown) -> None:
    found = shown.found
    cases = found.outliers[shown.opened.selection.in_view[found.outliers]]
    if not len(cases):
        st.info("No case here stands apart from its segment. Try another method, or fewer filters.")
        return
    which = f"The {FURTHEST_SHARE:.0%} of cases furthest from their segment's centre"
    which = "Cases in no dense group" if OUTLIERS in found.model.names else which
    text = f"{which}: {len(cases):,}, the furthest first."
    if found.tests:
        labels = case_labels(shown.log)
        text += (
            f" They hold {(labels[cases] == 1).sum():,} of the log's "
            f"{counted((labels == 1).sum(), 'finding')}."
        )
    st.caption(f"{text} Click a row to open its case.")
    place = st.container()
    page = page_of(len(cases), 10, noun="case", key=f"outliers {shown.key}")
    listed = cases[page]
    reasons = found.scores.differences(listed)
    table = case_facts(shown.log, listed).with_columns(
        segment=pl.Series(found.model.names).gather(found.segment[listed]),
        why=pl.Series([" ".join(reasons.filter(case=case)["sentence"]) for case in listed]),
    )
    with place:
        key = f"outliers {shown.key} {page.start}"
        open_on_click(table, _COLUMNS, key=key, row_height=TWO_LINES)
