"""Round amounts and strata."""

import polars as pl
import streamlit as st
from streamlit.column_config import NumberColumn, TextColumn

from core.amounts import require_amounts, single_currency
from core.audit.analytics.round_amounts import round_amounts
from core.audit.analytics.strata import stratify
from core.drawing.audit_charts import strata_chart
from core.errors import InputError
from core.formatting import percent
from pages.widgets.audit_tests.parts import as_money, choose_currency, show_groups
from pages.widgets.filters.state import Opened
from pages.widgets.work import awaited

_CASES = NumberColumn("Cases", format="localized")
_ROUND = {
    "multiple_of": NumberColumn("Multiple of", format="localized"),
    "cases": _CASES,
    "share": TextColumn("Share", alignment="right"),
    "expected_cases": NumberColumn(
        "By chance",
        format="%,.1f",
        help="One in 100 whole amounts of 100 or more would be a multiple of 100, and so on.",
    ),
}
_STRATA = {
    "band": TextColumn("Band"),
    "cases": _CASES,
    "share_of_cases": TextColumn("Of cases", alignment="right"),
    "amount": TextColumn("Amount", alignment="right"),
    "share_of_amount": TextColumn("Of the amount", alignment="right"),
}


def show_round_amounts(opened: Opened) -> None:
    currency = choose_currency(opened.log, key=f"round {opened.key}", or_all=True)
    show_groups(
        opened.log,
        awaited("Finding round amounts", round_amounts, opened.log, currency=currency),
        _ROUND,
        key=f"round {opened.key} {currency!r}",
        title=lambda row: f"Multiples of {row['multiple_of']:,}, the largest first",
        written=lambda rows: _as_percent(rows, "share"),
    )


def show_strata(opened: Opened) -> None:
    require_amounts(opened.log, "Stratification")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input(
            "Your own limits, with spaces between",
            placeholder="500 5000 25000",
            key="strata limits",
            persist_state="session",
            width=320,
        )
        currency = single_currency(
            opened.log, choose_currency(opened.log, key=f"strata {opened.key}")
        )
    try:
        limits = list(map(float, text.split()))
    except ValueError:
        raise InputError("Write the limits with no commas, like 500 5000 25000.") from None
    strata = awaited(
        "Sorting the amounts into bands",
        stratify,
        opened.log,
        limits=tuple(limits),
        currency=currency,
    )
    show_groups(
        opened.log,
        strata,
        _STRATA,
        key=f"strata {opened.key} {currency!r} {limits}",
        title=lambda row: row["band"],
        written=lambda rows: _as_percent(
            as_money(rows, "amount", currency=currency), "share_of_cases", "share_of_amount"
        ),
        figure=strata_chart(strata.rows),
    )


def _as_percent(rows: pl.DataFrame, *names: str) -> pl.DataFrame:
    return rows.with_columns(
        pl.Series(name, list(map(percent, rows[name].fill_null(float("nan"))))) for name in names
    )
