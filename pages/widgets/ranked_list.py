"""The ranked cases, a page at a time. A click on a row opens its case."""

import numpy as np
import polars as pl
import streamlit as st

from core.amounts import case_amounts, case_currencies
from core.arrays import Ints
from core.errors import InputError
from core.features.labels import case_labels
from core.formatting import MISSING, money
from core.log import EventLog
from core.scoring.ranking import Ranking
from pages.widgets.navigation import go_to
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


def show_ranked_list(ranking: Ranking, *, key: str) -> Ints:
    """Returns the positions of the cases on show."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Click a row to open its case.")
        page = page_of(ranking.log.n_cases, PAGE_SIZE, noun="case", key=key)

    cases = ranking.order[page]
    table = ranking.table(cases, between=" •\N{NO-BREAK SPACE}").with_columns(
        _facts(ranking.log, cases)
    )
    clicked = st.dataframe(
        table.select(name for name in _COLUMNS if name in table.columns),
        column_config=_COLUMNS,
        hide_index=True,
        height="content",
        row_height=76,
        on_select="rerun",
        selection_mode="single-cell",
        key=f"{key} rows from {page.start}",
    )
    for row, _ in clicked.selection.cells:
        go_to("case", case=table["case_id"][row])
    return cases


def _facts(log: EventLog, cases: Ints) -> list[pl.Series]:
    facts = []
    if log.has_amounts:
        amounts = map(money, case_amounts(log)[cases].tolist(), case_currencies(log).gather(cases))
        facts.append(pl.Series("amount", list(amounts)))
    try:
        labels = case_labels(log)[cases]
    except InputError:  # no label, or one that only a method that learns from it needs to mind
        return facts
    return [
        *facts,
        pl.Series("label", np.select([labels == 1, labels == 0], ["Yes", "No"], MISSING)),
    ]
