"""The list of segments, and the cases that fit none."""

from typing import Any

import numpy as np
import polars as pl
import streamlit as st

from core.features.labels import case_labels
from core.formatting import counted, percent
from core.scoring.segments.model import OUTLIERS
from core.scoring.segments.segmentation import FURTHEST_SHARE
from pages.widgets.case_list import case_facts, open_on_click
from pages.widgets.clicks import selected_row
from pages.widgets.download import download_csv
from pages.widgets.paging import page_of
from pages.widgets.segments.choose import Shown
from pages.widgets.segments.detail import show_segment

_TWO_LINES = 68
_AFTER_THE_FIRST_TRAIT = r" \([<>]?[\d.]+%, against .*"
_COLUMNS = {
    "segment": st.column_config.TextColumn("Segment", width=68),
    "cases": st.column_config.NumberColumn("Cases", format="localized", width=62),
    "in_view": st.column_config.NumberColumn("Shown", format="localized", width=70),
    "estimated_rate": st.column_config.ProgressColumn(
        "Estimate",
        format="%.0f%%",
        min_value=0,
        max_value=100,
        width=95,
        help="The expected rate of findings. A small segment borrows from its neighbours.",
    ),
    "training": st.column_config.TextColumn(
        "Training", width=80, help="Findings among the cases that set the order."
    ),
    "test": st.column_config.TextColumn(
        "Test", width=70, help="Findings among the cases that played no part in the order."
    ),
    "description": st.column_config.TextColumn("Main trait", width=215),
}
_OUTLIER_COLUMNS = {
    "case_id": st.column_config.TextColumn("Case", width=110),
    "segment": st.column_config.TextColumn("Segment", width=80),
    "amount": st.column_config.TextColumn("Amount", alignment="right", width=90),
    "label": st.column_config.TextColumn("Label", width=55),
    "why": st.column_config.TextColumn("How it differs", width=760),
}


def show_list(shown: Shown) -> None:
    found, selection = shown.found, shown.opened.selection
    table = found.table
    if selection.view_filters:
        counts = np.bincount(found.segment[selection.in_view], minlength=len(found.sizes))
        in_view = dict(zip(found.model.names, counts.tolist(), strict=True))
        table = table.with_columns(in_view=pl.col("segment").replace_strict(in_view))
        table = table.filter(pl.col("in_view") > 0)
    if found.model.rates:
        table = table.with_columns(
            pl.col("estimated_rate") * 100, training=findings_among("training")
        )
    if "test_cases" in table.columns:
        table = table.with_columns(test=findings_among("test"))
    table = table.with_columns(pl.col("description").str.replace(_AFTER_THE_FIRST_TRAIT, ""))
    listing, detail = st.columns([11, 8], gap="medium")
    with listing:
        order = "the highest rate of findings first" if found.model.rates else "the largest first"
        st.caption(f"{counted(table.height, 'segment')}, {order}. Click one to see it.")
        row = pick_row(table, _COLUMNS, key=f"segments {shown.key}", rows=8)
        download_csv("All segments", lambda: found.table, "segment-list.csv", inputs=shown.key)
    with detail:
        show_segment(shown, table["segment"][row])


def findings_among(part: str) -> pl.Expr:
    """As in "3 of 14". Empty where there are no such cases."""
    text = pl.format("{} of {}", f"{part}_findings", f"{part}_cases")
    return pl.when(pl.col(f"{part}_cases") > 0).then(text).otherwise(pl.lit(""))


def pick_row(table: pl.DataFrame, columns: dict[str, Any], *, key: str, rows: int) -> int:
    """The row that was clicked last, even before a visit to another page; at first the top one."""
    height = _TWO_LINES * min(rows, table.height) + 38
    row = selected_row(table, columns, key=key, height=height, row_height=_TWO_LINES)
    if row is not None:
        st.session_state[f"picked {key}"] = row
    return int(st.session_state.get(f"picked {key}", 0))


def show_outliers(shown: Shown) -> None:
    found = shown.found
    cases = found.outliers[shown.opened.selection.in_view[found.outliers]]
    if not len(cases):
        st.info("No case here stands apart from its segment. Try another method, or fewer filters.")
        return
    which = f"The {percent(FURTHEST_SHARE)} of cases furthest from their segment's centre"
    which = "Cases in no dense group" if OUTLIERS in found.model.names else which
    text = f"{which.replace('.0%', '%')}: {len(cases):,}, the furthest first."
    if found.tests:
        labels = case_labels(shown.log)
        text += (
            f" They hold {(labels[cases] == 1).sum():,} of the log's "
            f"{counted((labels == 1).sum(), 'finding')}."
        )
    st.caption(text)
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
        open_on_click(table, _OUTLIER_COLUMNS, key=key, row_height=_TWO_LINES)
