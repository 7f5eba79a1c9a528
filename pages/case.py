"""Case: all that the log says about one case, set against the others."""

import streamlit as st

from core.errors import InputError
from core.formatting import quoted
from core.scoring.ranking import Ranking
from core.workspace.store import StoredLog
from pages.widgets.case_finder import offer_matches, offer_top, search_box, step_buttons
from pages.widgets.case_header import show_header
from pages.widgets.case_view import show_case
from pages.widgets.ranking import current_ranking
from pages.widgets.session import require_log
from pages.widgets.text import plain


def show() -> None:
    top = st.container(horizontal=True, vertical_alignment="center")
    title = top.empty()
    title.title("Case", anchor=False)
    stored = require_log()
    log, ranking = stored.log, _ranking(stored)

    case_id = st.query_params.get("case", "")
    index = log.case_ids.index_of(case_id)
    with top:
        wanted = search_box(log)
        if ranking and index is not None:
            step_buttons(ranking, index)

    if wanted:
        offer_matches(log, ranking, wanted)
    elif index is None:
        if case_id:
            st.warning(plain(f"There is no case {quoted(case_id)} in this log."))
        offer_top(log, ranking)
    else:
        title.title(plain(f"Case {case_id}"), anchor=False)
        show_header(log, index, ranking)
        show_case(stored, index)


def _ranking(stored: StoredLog) -> Ranking | None:
    """A log that cannot be ranked still has cases to look at."""
    try:
        return current_ranking(stored)
    except InputError as error:
        st.info(plain(str(error)))
        return None
