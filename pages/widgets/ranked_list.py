"""The ranked cases, a page at a time. A click on a row opens its case."""

import streamlit as st

from core.arrays import Ints
from core.scoring.ranking import Ranking
from pages.widgets.case_list import case_facts, open_on_click
from pages.widgets.paging import page_of

PAGE_SIZE = 20

_COLUMNS = {
    "rank": st.column_config.NumberColumn("Rank", format="localized", width=60),
    "case_id": st.column_config.TextColumn("Case"),
    "score": st.column_config.NumberColumn("Score", format="%.3f", width=60),
    "amount": st.column_config.TextColumn("Amount", alignment="right"),
    "label": st.column_config.TextColumn("Label", width=70),
    "reasons": st.column_config.TextColumn("Why it ranks here", width=720),
}


def show_ranked_list(ranking: Ranking, order: Ints, *, key: str) -> Ints:
    """Lists the cases at the positions `order`, and returns those on show."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Click a row to open its case.")
        page = page_of(len(order), PAGE_SIZE, noun="case", key=key)
    cases = order[page]
    table = ranking.table(cases, between=" •\N{NO-BREAK SPACE}")
    table = table.with_columns(case_facts(ranking.log, cases))
    open_on_click(table, _COLUMNS, key=f"{key} rows from {page.start}", row_height=76)
    return cases
