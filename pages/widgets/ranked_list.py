"""The ranked cases, a page at a time. A click on a row opens its case."""

import polars as pl
import streamlit as st

from core.arrays import Ints
from core.audit.rules.hits import Hits
from core.scoring.shortlist import Shortlist
from pages.widgets.case_header import explain_ties
from pages.widgets.case_list import case_facts, open_on_click
from pages.widgets.paging import page_of

PAGE_SIZE = 20
AMOUNT = st.column_config.TextColumn("Amount", alignment="right")
LABEL = st.column_config.TextColumn(
    "Label", width=60, help="Yes where the log's label marks the case as a known finding."
)

COLUMNS = {
    "place": st.column_config.NumberColumn("Place", format="localized", width=60),
    "rank": st.column_config.NumberColumn(
        "Rank", help="By score, among all cases.", format="localized", width=60
    ),
    "case_id": st.column_config.TextColumn("Case"),
    "score": st.column_config.NumberColumn("Score", format="%.3f", width=60),
    "amount": AMOUNT,
    "label": LABEL,
    "reasons": st.column_config.TextColumn("Why it ranks here", width=720),
}
_WITH_RULES = {
    "reasons": st.column_config.TextColumn("Why it ranks here", width=520),
    "rules": st.column_config.TextColumn("Rules hit", help="They change no score.", width=210),
}
BETWEEN = " •\N{NO-BREAK SPACE}"


def show_ranked_list(chosen: Shortlist, hits: Hits | None, *, key: str) -> None:
    ranking, order = chosen.ranking, chosen.cases
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Click a row to open its case.")
        page = page_of(len(order), PAGE_SIZE, noun="case", key=key)
    cases = order[page]
    table = ranking.table(cases, between=BETWEEN)
    table = table.with_columns(case_facts(ranking.log, cases))
    if chosen.by_amount:
        table = table.with_columns(place=pl.int_range(pl.len()) + page.start + 1)
    table = with_rules(table, hits, cases, BETWEEN)
    columns = COLUMNS | _WITH_RULES if hits else COLUMNS
    open_on_click(table, columns, key=f"{key} rows from {page.start}", row_height=76)
    explain_ties(table["reasons"].drop_nulls())


def with_rules(
    table: pl.DataFrame, hits: Hits | None, cases: Ints, between: str = "; "
) -> pl.DataFrame:
    """Where the log has rules, adds the names of those that hit each row's case."""
    if not hits:
        return table
    names = [between.join(hits.names(case)) for case in cases]
    return table.with_columns(rules=pl.Series(names, dtype=pl.String))
