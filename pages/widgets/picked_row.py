"""A list of which one row is shown in detail."""

from collections.abc import Mapping
from typing import Any

import polars as pl
import streamlit as st

from pages.widgets.clicks import selected_row

MOST_LISTED = 1000
ONE_LINE, TWO_LINES = 35, 68
_HEADER = 38


def picked_row(
    table: pl.DataFrame,
    columns: Mapping[str, Any],
    *,
    key: str,
    rows: int,
    row_height: int = ONE_LINE,
) -> int:
    """The row that was clicked last, even before a visit to another page; at first the top one.

    `key` must differ wherever the table does. It scrolls past `rows` rows.
    """
    height = _HEADER + row_height * min(rows, table.height)
    row = selected_row(table, columns, key=key, height=height, row_height=row_height)
    if row is not None:
        st.session_state[f"picked {key}"] = row
    return int(st.session_state.get(f"picked {key}", 0))


def cut_notice(table: pl.DataFrame) -> str:
    is_cut = table.height > MOST_LISTED
    return f" The first {MOST_LISTED:,} of {table.height:,} are listed." if is_cut else ""
