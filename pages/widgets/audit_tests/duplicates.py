"""Exact and near duplicates."""

import polars as pl
import streamlit as st
from streamlit.column_config import NumberColumn, TextColumn

from core.amounts import require_amounts
from core.audit.analytics.duplicates import exact_duplicates, near_duplicates
from core.audit.analytics.fields import field_names, identifying_fields
from core.formatting import counted, day, money, shortened
from pages.widgets.audit_tests.parts import as_money, show_groups
from pages.widgets.filters.state import Opened
from pages.widgets.work import awaited


def show_duplicates(opened: Opened) -> None:
    log = opened.log
    require_amounts(log, "The test for duplicates")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        match = st.segmented_control(
            "Match",
            ("Exact", "Near"),
            default="Exact",
            required=True,
            key="duplicates match",
            persist_state="session",
        )
        same = st.multiselect(
            "Columns to compare, besides the amount and the first day",
            field_names(log),
            default=identifying_fields(log),
            key=f"duplicates same {opened.stored.id}",
            persist_state="session",
            width=440,
        )
        if match == "Near":
            days = st.number_input(
                "Days apart", 0, 366, 7, width=130, key="duplicates days", persist_state="session"
            )
            gap = st.number_input(
                "Amounts apart, %",
                0.0,
                50.0,
                1.0,
                0.5,
                width=150,
                key="duplicates gap",
                persist_state="session",
            )
    key = f"duplicates {opened.key} {same!r}"
    columns = {
        "values": TextColumn(" · ".join(map(shortened, same))),
        "day": TextColumn("First day"),
        "amount": TextColumn("Amount", alignment="right"),
        "cases": NumberColumn("Cases", format="localized"),
        "repeated_amount": TextColumn(
            "Repeated", alignment="right", help="The group's total without its largest case."
        ),
    }
    title, fields = "Comparing the cases", tuple(same)
    if match == "Near":
        groups = awaited(title, near_duplicates, log, same=fields, days=days, tolerance=gap / 100)
        key, columns = f"{key} {days} {gap}", {"differs_in": TextColumn("Differs in")} | columns
    else:
        groups = awaited(title, exact_duplicates, log, same=fields)
    if not same:
        del columns["values"]
    show_groups(
        log,
        groups,
        columns,
        key=key,
        title=lambda row: (
            f"{counted(row['cases'], 'case')} like {money(row['amount'], row['currency'])}"
        ),
        written=_written,
    )


def _written(rows: pl.DataFrame) -> pl.DataFrame:
    days = pl.Series(list(map(day, rows["day"])), dtype=pl.String)
    return as_money(rows, "amount", "repeated_amount").with_columns(day=days)
