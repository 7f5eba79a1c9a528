"""The list of segments."""

import numpy as np
import polars as pl
import streamlit as st

from core.formatting import counted
from core.scoring.segments.traits import in_words, without_shares
from pages.widgets.download import download_csv
from pages.widgets.picked_row import TWO_LINES, picked_row
from pages.widgets.segments.choose import Shown
from pages.widgets.segments.detail import show_segment

_BY_RATE = (
    "the highest rate of findings first. A rate is estimated from the segment's training cases "
    "and, where those are few, from similar segments. The test cases check it."
)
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


def show_list(shown: Shown) -> None:
    found, selection = shown.found, shown.opened.selection
    table = found.table
    if selection.view_filters:
        counts = np.bincount(found.segment[selection.in_view], minlength=len(found.sizes))
        in_view = dict(zip(found.model.names, counts.tolist(), strict=True))
        table = table.with_columns(in_view=pl.col("segment").replace_strict(in_view))
        table = table.filter(pl.col("in_view") > 0)
    if found.model.rates:
        training = findings_among(table, "training")
        table = table.with_columns(pl.col("estimated_rate") * 100, training)
    if "test_cases" in table.columns:
        table = table.with_columns(findings_among(table, "test"))
    main = [in_words(tuple(map(without_shares, found.traits[n][:1]))) for n in table["segment"]]
    table = table.with_columns(description=pl.Series(main))
    listing, detail = st.columns([11, 8], gap="medium")
    with listing:
        order = _BY_RATE if found.model.rates else "the largest first."
        st.caption(f"{counted(table.height, 'segment')}, {order} Click one to see it.")
        row = picked_row(table, _COLUMNS, key=f"segments {shown.key}", rows=8, row_height=TWO_LINES)
        download_csv("All segments", lambda: found.table, "segment-list.csv", inputs=shown.key)
    with detail:
        show_segment(shown, table["segment"][row])


def findings_among(table: pl.DataFrame, part: str) -> pl.Series:
    """As in "3 of 14". Empty where there are no such cases."""
    counts = table.select(f"{part}_findings", f"{part}_cases").rows()
    texts = [f"{findings:,} of {cases:,}" if cases else "" for findings, cases in counts]
    return pl.Series(part, texts, pl.String)
