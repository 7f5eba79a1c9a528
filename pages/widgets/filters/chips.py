"""Conditions as buttons that remove them."""

from collections.abc import Callable

import streamlit as st

from core.conditions.filtering import Filtered, Filters
from core.formatting import shortened
from pages.widgets.text import plain


def show_chips(
    filters: Filters,
    filtered: Filtered,
    *,
    key: str,
    on_change: Callable[[Filters], None],
    lead: str = "",
) -> None:
    """Each chip says what its condition leaves. A click calls `on_change` with the others."""
    for place, (condition, left) in enumerate(zip(filters, filtered.remainders, strict=True)):
        st.button(
            f"{lead}{plain(shortened(str(condition), 140))} :gray[· {plain(str(left))}]",
            key=f"chip {key} {place}",
            icon=":material/close:",
            icon_position="right",
            on_click=on_change,
            args=(filters[:place] + filters[place + 1 :],),
        )
