"""What all pages have in common: the logo, the style sheet and a row for the title."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.text import plain

ASSETS = Path(__file__).parents[2] / "assets"


def apply_look() -> None:
    # Without an icon of our own, the browser would ask Google for each page's.
    st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide", initial_sidebar_state=230)
    st.logo(ASSETS / "logo.svg", icon_image=ASSETS / "icon.svg", size="large")
    st.html(ASSETS / "page.css")


def title_row(title: str) -> DeltaGenerator:
    """Whatever is put in the row stands to the right of the title."""
    row = st.container(horizontal=True, vertical_alignment="center")
    row.title(plain(title), anchor=False)
    return row
