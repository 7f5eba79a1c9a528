"""Telling a click from the selection that it leaves behind."""

import streamlit as st


def is_new_click(selected: object, *, key: str) -> bool:
    """True once for each selection, so that a dialog which it opened can be closed for good."""
    last = st.session_state.get(f"last click {key}")
    st.session_state[f"last click {key}"] = selected
    return selected is not None and selected != last
