"""A progress bar that appears only if work is really done."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.progress import Progress
from pages.widgets.text import plain


@contextmanager
def progress_bar() -> Iterator[Progress]:
    place = st.empty()

    def show(done: float, doing: str) -> None:
        place.progress(min(done, 1.0), plain(doing))

    try:
        yield show
    finally:
        place.empty()
