"""What differs most, in words. A row leads to its cases."""

from collections import defaultdict

import polars as pl
import streamlit as st

from core.comparison.comparison import Comparison
from core.comparison.differences import find_differences
from core.formatting import listed, quoted, shortened
from pages.widgets.clicks import fixed_table
from pages.widgets.compare.groups import show_group_cases
from pages.widgets.download import download_csv
from pages.widgets.text import plain
from pages.widgets.work import awaited


def show_differences(comparison: Comparison, key: str) -> None:
    found = awaited("Comparing the groups", find_differences, comparison.log, comparison.groups)
    if not found:
        st.info("No step or attribute differs by more than chance would give. Try larger groups.")
        _show_not_compared(comparison)
        return
    st.caption(
        "The widest gaps that chance does not explain come first, at most three of a kind. "
        "A difference is not a cause. Click a row for its cases."
    )
    first, second = (shortened(group.name, 36) for group in comparison.groups)
    table = pl.DataFrame(
        {
            "words": [each.words for each in found],
            "first": [each.count_in_words(0) for each in found],
            "second": [each.count_in_words(1) for each in found],
            "gap": [100 * (each.shares[0] - each.shares[1]) for each in found],
        }
    )
    clicked = f"clicked difference {key}"
    fixed_table(
        table,
        {
            "words": st.column_config.TextColumn("Difference", width=480),
            "first": st.column_config.TextColumn(first, alignment="right"),
            "second": st.column_config.TextColumn(second, alignment="right"),
            "gap": st.column_config.NumberColumn("Gap, in points", format="%+.1f"),
        },
        key=f"differences {key}",
        on_click=lambda row: st.session_state.update({clicked: row}),
    )
    if (row := st.session_state.pop(clicked, None)) is not None:
        _open_cases(comparison, row, key)
    _show_not_compared(comparison)
    download_csv("Differences", comparison.difference_table, "differences.csv", inputs=key)


@st.dialog("Cases", width="medium")
def _open_cases(comparison: Comparison, row: int, key: str) -> None:
    difference = find_differences(comparison.log, comparison.groups)[row]
    st.markdown(plain(difference.words))
    show_group_cases(comparison, f"{key} difference {row}", difference.cases)


def _show_not_compared(comparison: Comparison) -> None:
    by_reason = defaultdict(list)
    for name, why in comparison.not_compared.items():
        by_reason[why].append(quoted(name))
    if by_reason:
        parts = (f"{listed(names)} ({why})" for why, names in by_reason.items())
        st.caption(plain(f"Not compared: {'; '.join(parts)}."))
