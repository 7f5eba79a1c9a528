"""The entity column and the entity that the tabs on histories share."""

from collections.abc import Mapping
from typing import Any

import polars as pl
import streamlit as st

from core.scoring.behaviour.entities import entity_columns, entity_rows, what_is_missing
from pages.widgets.clicks import selected_row
from pages.widgets.filters.state import Opened
from pages.widgets.navigation import link_to

MOST_LISTED = 1000


def choose_column(opened: Opened) -> str | None:
    """None, after saying why, if the log has nothing to follow."""
    log = opened.selection.scope
    if missing := what_is_missing(log):
        st.info(missing)
        link_to("load", "Load")
        return None
    columns = entity_columns(log)
    key = f"entity column {opened.stored.id} {columns!r}"
    return st.selectbox("Follow", columns, key=key, persist_state="session", width=260)


def in_view(opened: Opened, column: str, table: pl.DataFrame) -> pl.DataFrame:
    """The rows about entities with a case in view. Their histories stay whole."""
    if not opened.selection.view_filters:
        return table
    rows = entity_rows(opened.selection.scope, column)
    seen = rows.filter(opened.selection.in_view[rows["case"].to_numpy()])["entity"]
    return table.filter(pl.col("entity").is_in(seen.unique().cast(pl.String).implode()))


def clicked_row(
    table: pl.DataFrame, columns: Mapping[str, Any], *, key: str, height: int
) -> int | None:
    """Shows the table, and returns the row that is selected."""
    return selected_row(table, columns, key=key, height=min(height, 38 + 35 * table.height))


def cut_notice(table: pl.DataFrame) -> str:
    return f" The first {MOST_LISTED:,} of {table.height:,} are listed." * (
        table.height > MOST_LISTED
    )
