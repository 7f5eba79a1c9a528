"""Segments: groups of similar cases, where the findings are, and the rules that cases follow."""

import streamlit as st

from core.errors import InputError
from pages.widgets.filters.bar import require_view
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.look import title_row
from pages.widgets.segments.browse import show_list
from pages.widgets.segments.choose import choose_segments
from pages.widgets.segments.outliers import show_outliers
from pages.widgets.segments.pictures import show_map, show_tree
from pages.widgets.segments.quality import show_quality
from pages.widgets.segments.rules import show_rules
from pages.widgets.text import plain_message


def show() -> None:
    top = title_row("Segments")
    opened = require_view(top)
    try:
        shown = choose_segments(opened, top)
    except InputError as error:
        st.info(plain_message(error))
        return
    tabs = {
        "Segments": show_list,
        "Broad to fine": show_tree,
        "Map": show_map,
        "Outliers": show_outliers,
        "How good are they?": show_quality,
        "Rules": show_rules,
    }
    show_open_tab(tabs, shown, key="segments tab")
