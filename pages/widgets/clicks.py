"""Clicks on a table's rows, and telling a click from the selection that it leaves behind."""

from collections.abc import Mapping
from typing import Any

import polars as pl
import streamlit as st


def selected_row(
    table: pl.DataFrame, columns: Mapping[str, Any], *, key: str, **look: Any
) -> int | None:
    """Shows those of `columns` that the table has, and returns the row of the selected cell."""
    event = st.dataframe(
        table.select(name for name in columns if name in table.columns),
        column_config=columns,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-cell",
        key=key,
        **look,
    )
    return next((row for row, _ in event.selection.cells), None)


def is_new_click(selected: object, *, key: str) -> bool:
    """True once for each selection, so that a dialog which it opened can be closed for good."""
    last = st.session_state.get(f"last click {key}")
    st.session_state[f"last click {key}"] = selected
    return selected is not None and selected != last
