"""The entity column and the entity that the tabs on histories share."""

import polars as pl
import streamlit as st

from core.scoring.behaviour.entities import entity_columns, entity_rows, what_is_missing
from pages.widgets.filters.state import Opened
from pages.widgets.navigation import link_to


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
