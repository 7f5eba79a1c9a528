"""Clicks on a table's rows, and telling a click from the selection that it leaves behind."""

from collections.abc import Callable, Mapping
from typing import Any

import polars as pl
import streamlit as st


def fixed_table(
    table: pl.DataFrame,
    columns: Mapping[str, Any],
    *,
    key: str,
    on_click: Callable[[int], None] | None = None,
    **look: Any,
) -> int | None:
    """A table that keeps its order, for one that is paged or clicked. Returns the selected row.

    `on_click` is called with the row of a clicked cell, before the page runs again.
    """
    before = f"cells {key}"

    def report() -> None:
        cells = st.session_state[key]["selection"]["cells"]
        # A click on a heading reports the cell that was selected already.
        if on_click and cells and cells != st.session_state.get(before):
            on_click(cells[0][0])

    event = st.dataframe(
        table,
        column_config=columns,
        hide_index=True,
        on_select=report,
        # Selectable columns are Streamlit's way to turn sorting off. Otherwise a click on a heading
        # sorts only the rows that the browser has, and selects whichever cell is then at the top.
        selection_mode=["single-cell", "single-column"],
        key=key,
        **look,
    )
    st.session_state[before] = event.selection.cells
    return next((row for row, _ in event.selection.cells), None)


def selected_row(
    table: pl.DataFrame, columns: Mapping[str, Any], *, key: str, **look: Any
) -> int | None:
    """Shows those of `columns` that the table has, and returns the row of the selected cell."""
    shown = table.select(name for name in columns if name in table.columns)
    return fixed_table(shown, columns, key=key, **look)


def is_new_click(selected: object, *, key: str) -> bool:
    """True once for each selection, so that a dialog which it opened can be closed for good."""
    last = st.session_state.get(f"last click {key}")
    st.session_state[f"last click {key}"] = selected
    return selected is not None and selected != last
