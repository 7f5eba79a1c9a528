"""Case: all that the log says about one case, set against the others."""

from dataclasses import replace

import streamlit as st

from core.errors import InputError
from core.formatting import quoted, shortened
from core.scoring.ranking import Ranking
from pages.widgets.capacity import current_shortlist
from pages.widgets.case_finder import note_place, offer_matches, offer_top, search_box, step_buttons
from pages.widgets.case_header import show_header
from pages.widgets.case_view import show_case
from pages.widgets.filters.bar import require_view
from pages.widgets.filters.state import Opened
from pages.widgets.ranking import current_ranking
from pages.widgets.review.case_verdict import show_verdict
from pages.widgets.rules.case_hits import show_case_hits
from pages.widgets.text import plain, plain_message
from pages.widgets.work import UnfinishedError


def show() -> None:
    top = st.container(horizontal=True, vertical_alignment="center")
    title = top.empty()
    title.title("Case", anchor=False)
    opened = require_view(top)
    selection, ranking = opened.selection, _ranking(opened)

    case_id = st.query_params.get("case", "")
    log = selection.scope
    if log.case_ids.index_of(case_id) is None and case_id in selection.whole.case_ids:
        st.info("This case is outside the scope, so it has no score.")
        log, ranking = selection.whole, None
    index = log.case_ids.index_of(case_id)
    chosen = current_shortlist(opened, ranking) if ranking else None
    with top:
        wanted = search_box(selection.whole)
        if chosen and index is not None and not wanted:
            note_place(chosen, index)
            step_buttons(chosen, index)

    if wanted:
        offer_matches(selection.whole, None if selection.scope_filters else ranking, wanted)
    elif index is None:
        if case_id:
            st.warning(plain(f"There is no case {quoted(case_id)} in this log."))
        offer_top(log, ranking, chosen.cases if chosen else selection.viewed.cases)
    else:
        title.title(plain(f"Case {shortened(case_id)}"), anchor=False)
        show_header(log, index, ranking)
        show_case_hits(opened, case_id)
        show_verdict(opened.stored, case_id)
        show_case(replace(opened.stored, log=log), index, ranking)


def _ranking(opened: Opened) -> Ranking | None:
    """A log that cannot be ranked, or whose ranking was cancelled, still has cases to look at."""
    try:
        return current_ranking(opened)
    except InputError as error:
        st.info(plain_message(error))
        return None
    except UnfinishedError:
        return None
