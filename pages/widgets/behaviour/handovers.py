"""Who passes cases to whom."""

from functools import partial

import streamlit as st

from core.drawing.handover_graph import MOST_PAIRS, USUAL_PAIRS, handover_graph, handovers_around
from core.formatting import quoted
from core.log import EventLog
from core.mining.people import cases_done_by, cases_handed_over, handover_table, not_people
from pages.widgets.behaviour.parts import choose_person, lacks_people
from pages.widgets.case_list import show_cases
from pages.widgets.clicks import selected_row
from pages.widgets.download import download, download_csv
from pages.widgets.filters.state import Opened
from pages.widgets.graph import show_diagram
from pages.widgets.text import plain
from pages.widgets.work import awaited

_LISTED_PAIRS = 1000
_COLUMNS = {
    "source": st.column_config.TextColumn("From", width=120),
    "target": st.column_config.TextColumn("To", width=120),
    "count": st.column_config.NumberColumn("Handovers", format="localized"),
    "cases": st.column_config.NumberColumn("Cases", format="localized"),
}


def show_handovers(opened: Opened) -> None:
    log = opened.log
    if lacks_people(log):
        return
    if awaited("Counting the handovers", handover_table, log).is_empty():
        st.info("No case passes from one person to another. The next tab shows who does what.")
        return
    picture, beside = st.columns([3, 2], gap="medium")
    left, right = beside.columns(2)
    with left:
        person = choose_person(log, key=f"handover person {opened.key}")
    table, key = handovers_around(log, person), f"{opened.key} {person!r}"
    if table.is_empty():
        picture.info("This person neither hands over nor takes over a case. Choose another.")
        return
    pairs = most = min(table.height, MOST_PAIRS)
    if most > 2:
        pairs = right.slider("Pairs drawn", 1, most, min(USUAL_PAIRS, most), key=f"pairs {key}")
    diagram, choice = handover_graph(log, pairs=pairs, person=person), f"handover choice {key}"
    select, part = partial(st.session_state.__setitem__, choice), st.session_state.get(choice)
    with picture:
        show_diagram(diagram, key="handovers", height=560, selected=part, on_select=select)
        st.caption(plain(f"A handover is a case's next step by another person. {not_people(log)}"))
    with beside:
        if part is not None:
            st.button("All pairs", icon=":material/arrow_back:", on_click=select, args=(None,))
            _show_cases(log, part, key)
            return
        listed = table.head(_LISTED_PAIRS).select(*_COLUMNS)
        cut = f"The {listed.height:,} most frequent pairs. " if table.height > listed.height else ""
        st.caption(f"{cut}Click a row, a person or an arrow for its cases.")
        if (row := selected_row(listed, _COLUMNS, key=f"handover table {key}")) is not None:
            select(listed.row(row)[:2])
            st.rerun()
        with st.container(horizontal=True):
            download_csv("Every pair", table.clone, "handovers.csv", inputs=key)
            download("Graph", partial(diagram.picture, "svg"), "handovers.svg", inputs=(key, pairs))


def _show_cases(log: EventLog, part: str | tuple[str, str], key: str) -> None:
    if isinstance(part, str):
        words, cases = f"Cases with a step by {quoted(part)}", cases_done_by(log, part)
    else:
        words = f"Cases that {quoted(part[0])} hands to {quoted(part[1])}"
        cases = cases_handed_over(log, *part)
    st.markdown(f"**{plain(words)}**")
    show_cases(log, cases, key=f"handover {key} {part!r}")
