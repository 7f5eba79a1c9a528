"""Lists of variants or deviations: their order, their figures, and the row that is open."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
import streamlit as st

from core.arrays import Ints
from core.formatting import MISSING, duration, listed, percent
from core.mining.group_figures import amount_columns, largest_first
from pages.widgets.clicks import fixed_table
from pages.widgets.text import money_in_column, plain

PAGE_SIZE = 7
_CHARACTERS_A_LINE = 75

_FIGURES = {
    "Variant": st.column_config.NumberColumn(width=62, format="%d"),
    "Cases": st.column_config.NumberColumn(width=62, format="localized"),
    "Share": st.column_config.TextColumn(width=58, alignment="right", help="Of the cases shown."),
    "Variants": st.column_config.NumberColumn(width=68, format="localized"),
    "Amount": st.column_config.TextColumn(alignment="right", help="Each case counts once."),
    "Duration": st.column_config.TextColumn(width=90, alignment="right", help="The median."),
    "Fraud rate": st.column_config.TextColumn(
        width=82, alignment="right", help="The share of its labelled cases that are labelled yes."
    ),
    "Mark": st.column_config.TextColumn(width=105),
}


def choose_order(figures: pl.DataFrame, by_cases: Mapping[str, Ints], *, key: str) -> Ints:
    """Offers `by_cases`, and an order for each other figure that the log has."""
    amounts = amount_columns(figures)
    columns = {f"Largest amount{c and f' in {c}'}": name for name, c in amounts.items()}
    columns |= {"Highest fraud rate": "fraud_rate", "Longest duration": "median_seconds"}
    choice = st.selectbox(
        "Order",
        [*by_cases, *(title for title, name in columns.items() if name in figures.columns)],
        label_visibility="collapsed",
        width=200,
        key=f"order {key}",
        persist_state="session",
    )
    return by_cases[choice] if choice in by_cases else largest_first(figures, columns[choice])


def without_accepted(order: Ints, accepted: Sequence[int], *, key: str) -> Ints:
    hide = st.toggle("Hide accepted", key=f"hide accepted {key}", persist_state="session")
    return order[~np.isin(order, accepted)] if hide else order


def figures_in_words(figures: pl.DataFrame) -> dict[str, Sequence[object]]:
    rows = figures.fill_null(float("nan")).to_dicts()
    shown: dict[str, Sequence[object]] = {
        "Cases": [int(row["cases"]) for row in rows],
        "Share": [percent(row["share"]) for row in rows],
    }
    if "variants" in figures.columns:
        shown["Variants"] = figures["variants"].to_list()
    if amounts := amount_columns(figures):
        shown["Amount"] = [
            listed(money_in_column(row[n], c) for n, c in amounts.items() if not np.isnan(row[n]))
            or MISSING
            for row in rows
        ]
    if "median_seconds" in figures.columns:
        shown["Duration"] = [duration(row["median_seconds"]) for row in rows]
    if "fraud_rate" in figures.columns:
        shown["Fraud rate"] = [percent(row["fraud_rate"]) for row in rows]
    return shown


def pick_row(columns: Mapping[str, Sequence[object]], *, wide: str, key: str) -> int:
    """The row last clicked, or the first. An arrow points at it."""
    table = pl.DataFrame(columns)
    remembered = f"open row {key}"  # outlasts a visit to a case, which the table's state does not

    def remember(row: int) -> None:
        st.session_state[remembered] = row

    row: int = min(st.session_state.get(remembered, 0), table.height - 1)
    wraps = any(len(text) > _CHARACTERS_A_LINE for text in table[wide])
    arrow = pl.Series(" ", ["▶" if n == row else "" for n in range(table.height)])
    fixed_table(
        table.insert_column(0, arrow),
        _FIGURES
        | {
            " ": st.column_config.TextColumn(width=30),
            wide: st.column_config.TextColumn(width=500),
        },
        height="content",
        row_height=66 if wraps else None,  # lower rows do not wrap their text
        on_click=remember,
        key=f"rows {key}",
    )
    return row


def heading(words: str) -> None:
    st.markdown(f"**{plain((words[:1].upper() + words[1:]).strip())}**")
