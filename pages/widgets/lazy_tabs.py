"""Tabs of which only the open one runs, and which is still open on coming back from a case."""

from collections.abc import Callable, Mapping

import streamlit as st


def show_open_tab(
    tabs: Mapping[str, Callable[..., None]], *arguments: object, key: str, first: str | None = None
) -> None:
    """Calls the open tab's function with `arguments`."""
    if key not in st.session_state:  # Streamlit forgets the widgets of a page that was left
        st.session_state[key] = st.session_state.get(f"last {key}", first or next(iter(tabs)))
    for tab, name in zip(st.tabs(list(tabs), on_change="rerun", key=key), tabs, strict=True):
        if tab.open:
            st.session_state[f"last {key}"] = name
            with tab:
                tabs[name](*arguments)
