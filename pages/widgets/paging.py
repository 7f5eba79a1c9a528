"""Long lists, a page at a time."""

import math

import streamlit as st

from core.formatting import counted

_FEWEST_NUMBERS, _MOST_NUMBERS = 5, 7
_BUTTON, _SPARE = 36, 16  # pixels


def page_of(total: int, size: int, *, noun: str, key: str) -> slice:
    """The items on the chosen page. A list that fits on one page gets no buttons."""
    if total <= size:
        return slice(0, total)
    pages = math.ceil(total / size)
    # With room for fewer than five numbers, Streamlit hides some, even of just two pages.
    width = _BUTTON * (min(max(pages, _FEWEST_NUMBERS), _MOST_NUMBERS) + 2) + _SPARE
    with st.container(horizontal=True, vertical_alignment="center"):
        # People come back to the list from each case, and expect the page that they left.
        page = st.pagination(pages, width=width, key=key, persist_state="session")
        first = (page - 1) * size
        last = min(first + size, total)
        st.caption(f"{first + 1:,} to {last:,} of {counted(total, noun)}", width="content")
    return slice(first, last)
