"""Segments: groups of similar cases, where the findings are, and the rules that cases follow."""

import streamlit as st

from pages.widgets.filters.bar import require_view
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.segments.browse import show_list, show_outliers
from pages.widgets.segments.choose import choose_segments
from pages.widgets.segments.pictures import show_map, show_tree
from pages.widgets.segments.quality import show_quality
from pages.widgets.segments.rules import show_rules


def show() -> None:
    st.title("Segments", anchor=False)
    shown = choose_segments(require_view())
    tabs = {
        "Segments": show_list,
        "Broad to fine": show_tree,
        "Map": show_map,
        "Outliers": show_outliers,
        "How good are they?": show_quality,
        "Rules": show_rules,
    }
    show_open_tab(tabs, shown, key="segments tab")
