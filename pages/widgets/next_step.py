"""The foot of each page: where the work goes on, from loading a log to reporting on it."""

import streamlit as st

from pages.widgets.navigation import link_to

_RANK = ("ranking", "Rank the cases")
_REVIEW = ("review", "Review the top cases")
_NEXT = {
    "map": (("variants", "Review the rare variants"), _RANK),
    "variants": (("compare", "Compare two groups"), _RANK),
    "compare": (("behaviour", "Look at people and time"), _RANK),
    "behaviour": (_RANK,),
    "ranking": (_REVIEW,),
    "models": (_RANK, _REVIEW),
    "segments": (_REVIEW,),
    "review": (("audit", "Run rules and draw a sample"), ("report", "Prepare the workpaper")),
    "case": (("ranking", "Back to the ranking"), _REVIEW),
    "audit": (("report", "Prepare the workpaper"),),
}


def show_next_step(page: str) -> None:
    if page in _NEXT:
        show_links("Next", *_NEXT[page])


def show_links(lead: str, *links: tuple[str, str]) -> None:
    """Each link is a page's name and a label."""
    with st.container(horizontal=True, vertical_alignment="center", key="next-step"):
        st.markdown(f"**{lead}**", width="content")
        for page, label in links:
            link_to(page, label)
