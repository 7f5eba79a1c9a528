"""Ways to get to a case: by its id, from the top of the ranking, or from its neighbour there."""

import numpy as np
import streamlit as st

from core.arrays import Ints
from core.formatting import counted, quoted, shortened
from core.log import EventLog
from core.mining.case import find_cases
from core.scoring.ranking import Ranking
from core.scoring.shortlist import Shortlist
from pages.widgets.text import plain

_SEARCH = "case search"
_MOST_OFFERED = 10


def search_box(log: EventLog) -> str:
    """Opens the case if only one matches. Otherwise returns what was typed."""

    def open_single_match() -> None:
        text = st.session_state[_SEARCH]
        if text.strip() and len(found := find_cases(log, text)) == 1:
            _open(log.case_ids[int(found[0])])

    text = st.text_input(
        "Find a case by its id",
        key=_SEARCH,
        on_change=open_single_match,
        placeholder="Find a case by its id",
        icon=":material/search:",
        label_visibility="collapsed",
        autocomplete="off",
        width=240,
    )
    return text.strip()


def step_buttons(chosen: Shortlist, index: int) -> None:
    """Steps along the list. The case itself need not be on it."""
    previous, following = chosen.neighbours(index)
    for label, icon, to in (("Previous", "left", previous), ("Next", "right", following)):
        st.button(
            label,
            icon=f":material/chevron_{icon}:",
            icon_position="left" if icon == "left" else "right",
            disabled=to is None,
            on_click=_open,
            args=(chosen.ranking.log.case_ids[index if to is None else to],),
        )


def note_place(chosen: Shortlist, index: int) -> None:
    place = chosen.place(index)
    if place is None:
        note = "Not on your list"
    elif place > chosen.size:
        note = "Past your cut-off"
    else:
        note = f"{place:,} of {chosen.size:,} on your list"
    st.caption(note, width="content")


def offer_matches(log: EventLog, ranking: Ranking | None, text: str) -> None:
    found = find_cases(log, text)
    if not len(found):
        st.warning(plain(f"No case has {quoted(text)} in its id. Try a shorter part of the id."))
        return
    note = f"{quoted(text)} is in the id of {counted(len(found), 'case')}."
    if len(found) > _MOST_OFFERED:
        note += f" Here are the first {_MOST_OFFERED}; type more of the id to narrow them down."
    st.markdown(plain(note))
    _offer(log, ranking, found[np.argsort(ranking.ranks[found])] if ranking else found)


def offer_top(log: EventLog, ranking: Ranking | None, order: Ints) -> None:
    if not len(order):
        st.info("No case is on your list. Search by id, or widen the list on the Ranking page.")
        return
    st.markdown(
        f"Search by id, or open one of the first cases{' on your list' if ranking else ''}."
    )
    _offer(log, ranking, order)


def _offer(log: EventLog, ranking: Ranking | None, cases: Ints) -> None:
    cases = cases[:_MOST_OFFERED]
    notes = ranking.table(cases, between="\n").select("rank", "reasons").rows() if ranking else []
    for place, case_id in enumerate(log.case_ids.gather(cases)):
        left, right = st.columns([1, 5], vertical_alignment="center")
        label = plain(shortened(case_id))
        left.button(label, key=f"offer {place}", on_click=_open, args=(case_id,), width="stretch")
        if notes:
            rank, reasons = notes[place]
            first, *others = reasons.split("\n")
            more = f" :gray[And {counted(len(others), 'more reason')}.]" * bool(others)
            right.markdown(f"**Rank {rank:,}.** {plain(first)}{more}")


def _open(case_id: str) -> None:
    st.query_params["case"] = case_id
    st.session_state[_SEARCH] = ""
