"""Benford's test."""

import numpy as np
import polars as pl
import streamlit as st
from streamlit.column_config import NumberColumn

from core.amounts import case_amounts
from core.audit.analytics.benford import BANDS, Benford, benford_test
from core.drawing.audit_charts import benford_chart
from core.formatting import counted, listed
from pages.widgets.audit_tests.parts import (
    choose_currency,
    pick_by_bar,
    pick_by_row,
    picked_row,
    show_cautions,
)
from pages.widgets.case_list import show_cases
from pages.widgets.download import download_csv
from pages.widgets.filters.state import Opened
from pages.widgets.work import awaited

_TESTS = {"First digit": 1, "First two digits": 2}
_COLUMNS = {
    "digits": NumberColumn("Starts with"),
    "cases": NumberColumn("Cases", format="localized"),
    "expected_cases": NumberColumn("Expected", format="localized"),
    "z": NumberColumn("z", format="%+.1f", help="Standard deviations from the law's share."),
}


def show_benford(opened: Opened) -> None:
    log = opened.log
    with st.container(horizontal=True, vertical_alignment="bottom"):
        test = st.segmented_control(
            "Digits",
            _TESTS,
            default="First digit",
            required=True,
            key="benford digits",
            persist_state="session",
        )
        smallest = st.number_input(
            "Smallest amount",
            0.0,
            step=10.0,
            width=170,
            key="benford least",
            persist_state="session",
        )
        currency = choose_currency(log, key=f"benford {opened.key}", or_all=True)
    result = awaited(
        "Counting the digits",
        benford_test,
        log,
        digits=_TESTS[test],
        min_amount=smallest,
        currency=currency,
    )
    key = f"benford {opened.key} {test} {smallest} {currency!r}"
    show_cautions(result.cautions)
    _figures(result)
    left, right = st.columns([3, 2])
    with left:
        pick_by_bar(benford_chart(result), key=key)
        st.markdown("**Furthest above the law**")
        table = result.table.with_row_index("row").sort("z", descending=True).head(10)
        pick_by_row(table.with_columns(pl.col("expected_cases").round()), _COLUMNS, key=key)
        download_csv("All digits", lambda: result.table, "benford.csv", inputs=key)
    with right:
        if (row := picked_row(key)) is None:
            st.caption("Click a bar or a row to see its cases.")
            return
        cases = result.cases_with(lead := result.table["digits"][row])
        st.markdown(f"**Starting with {lead}: {counted(len(cases), 'case')}, the largest first**")
        if len(cases):
            largest_first = cases[np.argsort(-case_amounts(log)[cases], kind="stable")]
            show_cases(log, largest_first, key=f"{key} {row}")


def _figures(result: Benford) -> None:
    close, acceptable, marginal = BANDS[result.digits]
    with st.container(horizontal=True, gap="large"):
        st.metric("Amounts tested", f"{result.n:,}", width="content")
        st.metric("Mean absolute deviation", f"{result.mad:.5f}", width="content")
        st.metric("Result", result.conformity.capitalize(), width="content")
    left_out = listed(f"{cases:,} {why}" for why, cases in result.left_out.items())
    st.caption(
        f"Nigrini's bands: close up to {close}, acceptable up to {acceptable}, marginal up to "
        f"{marginal}. Chance alone gives about {result.chance_mad:.5f} with this many amounts."
        + (f" Left out: {left_out}." if left_out else "")
    )
