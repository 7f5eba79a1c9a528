"""Compare: what tells two groups of cases apart."""

import streamlit as st

from core.errors import InputError
from pages.widgets.compare.charts import show_ends, show_times
from pages.widgets.compare.choose import choose_comparison
from pages.widgets.compare.differences import show_differences
from pages.widgets.compare.groups import comparison_key, show_group_cases, show_groups
from pages.widgets.compare.routes import show_difference_map
from pages.widgets.filters.bar import require_view
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.look import title_row
from pages.widgets.text import plain_message

_TABS = {
    "What differs": show_differences,
    "Difference map": show_difference_map,
    "Starts and ends": show_ends,
    "Durations and waits": show_times,
    "Cases": show_group_cases,
}


def show() -> None:
    opened = require_view(title_row("Compare"))
    if opened.selection.scope.n_cases < 2:
        st.info("A comparison needs at least two cases. Remove a filter, or load a larger log.")
        return
    try:
        comparison = choose_comparison(opened)
    except InputError as error:
        st.info(plain_message(error))
        return
    show_groups(comparison)
    show_open_tab(_TABS, comparison, comparison_key(opened, comparison), key="compare tab")
