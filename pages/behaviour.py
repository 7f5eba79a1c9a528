"""Behaviour: who does what, and when."""

import streamlit as st

from pages.widgets.behaviour.dots import show_dotted_chart
from pages.widgets.behaviour.handovers import show_handovers
from pages.widgets.behaviour.performers import show_performers
from pages.widgets.behaviour.week import show_week
from pages.widgets.filters.bar import require_view
from pages.widgets.lazy_tabs import show_open_tab

_TABS = {
    "Handovers": show_handovers,
    "Performers by activity": show_performers,
    "Dotted chart": show_dotted_chart,
    "Weekday by hour": show_week,
}


def show() -> None:
    st.title("Behaviour", anchor=False)
    opened = require_view()
    whole = opened.stored.log
    first = "Weekday by hour" if whole.has_times and not whole.resources else None
    show_open_tab(_TABS, opened, key="behaviour tab", first=first)
