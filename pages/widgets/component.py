"""Our own browser components, whose files are in `assets`."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from pages.widgets.look import ASSETS


def show_component(name: str, data: object, *, key: str, on_click: Callable[[Any], None]) -> None:
    """`on_click` gets what the component reports as `clicked`, before the page runs again."""

    def pass_on() -> None:
        if click := st.session_state[key].get("clicked"):
            on_click(click)

    html, css, js = (_asset(f"{name}.{suffix}") for suffix in ("html", "css", "js"))
    # Registered on each run: a registration belongs to one Streamlit runtime, a module does not.
    component = st.components.v2.component(name, html=html, css=css, js=js)
    component(key=key, data=data, on_clicked_change=pass_on)


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
