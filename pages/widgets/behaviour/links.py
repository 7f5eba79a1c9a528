"""Groups of cases that share a device, address or account."""

from functools import partial

import streamlit as st

from core.drawing.link_graph import link_graph
from core.features.labels import case_labels
from core.formatting import counted, percent
from core.log import EventLog
from core.scoring.behaviour.links import (
    MOST_SHARING,
    Links,
    find_links,
    link_columns,
    usual_link_columns,
)
from pages.widgets.case_list import show_cases
from pages.widgets.download import download_csv
from pages.widgets.filters.state import Opened
from pages.widgets.graph import show_diagram
from pages.widgets.navigation import go_to
from pages.widgets.picked_row import MOST_LISTED, cut_notice, picked_row
from pages.widgets.work import awaited

_COLUMNS = {
    "group": st.column_config.NumberColumn("Group"),
    "cases": st.column_config.NumberColumn("Cases", format="localized"),
    "findings": st.column_config.NumberColumn("Labelled yes", format="localized"),
    "example": st.column_config.TextColumn("Most shared value", width=170),
}
_CLICKED = "linked case"


def show_links(opened: Opened) -> None:
    log = opened.log
    if (case := st.session_state.pop(_CLICKED, None)) is not None:
        go_to("case", case=log.case_ids[case])
    if not link_columns(log):
        st.info(
            "No column here identifies a device, address or account. "
            "The Load page can mark one as an entity."
        )
        return
    with st.container(horizontal=True):
        columns = st.multiselect(
            "Cases that share",
            link_columns(log),
            usual_link_columns(log),
            key=f"link columns {opened.key}",
            persist_state="session",
            width=520,
        )
        most = st.number_input(
            "With at most this many cases",
            2,
            10_000,
            MOST_SHARING,
            help="A value in more cases, such as a shop's terminal, links none of them.",
            key="most sharing",
            persist_state="session",
            width=220,
        )
    if not columns:
        st.info("Choose a column above.")
        return
    links = awaited("Linking the cases", find_links, log, tuple(columns), most)
    key = f"{opened.key} {columns!r} {most}"
    common = f" Left out, being in more than {most:,} cases: {counted(links.too_common, 'value')}."
    common *= bool(links.too_common)
    if links.groups.is_empty():
        st.info(f"No cases are linked this way.{common} Try another column or limit.")
        return
    st.markdown(_headline(log, links) + common)
    listing, picture = st.columns([2, 3], gap="medium")
    with listing:
        group = 1 + picked_row(
            links.groups.head(MOST_LISTED), _COLUMNS, key=f"links {key}", rows=11
        )
        st.caption(
            f"The largest groups come first.{cut_notice(links.groups)} Click one to draw it."
        )
        download_csv("Every link", partial(links.by_case_id, log), "links.csv", inputs=key)
    with picture:
        select = partial(st.session_state.__setitem__, _CLICKED)
        show_diagram(link_graph(log, links, group), key="links", height=380, on_select=select)
        show_cases(log, links.cases(group), key=f"links {key} {group}")


def _headline(log: EventLog, links: Links) -> str:
    cases = links.cases()
    words = (
        f"**{len(cases):,} of {counted(log.n_cases, 'case')}** share a value with another, "
        f"in {counted(links.groups.height, 'group')}."
    )
    if log.roles.label:
        is_yes = case_labels(log) == 1
        words += (
            f" {percent(is_yes[cases].mean())} of them are labelled yes, against "
            f"{percent(is_yes.mean())} of all cases."
        )
    return words
