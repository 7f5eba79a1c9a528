"""How far the picked detectors agree."""

import polars as pl
import streamlit as st

from core.drawing.agreement import pair_grid
from core.errors import InputError
from core.formatting import counted, percent
from core.scoring.agreement import Agreement
from core.scoring.methods import METHODS
from pages.widgets.case_list import case_facts, open_on_click
from pages.widgets.chart import chart
from pages.widgets.download import download_csv
from pages.widgets.paging import page_of
from pages.widgets.ranked_list import AMOUNT, LABEL
from pages.widgets.text import plain_message

_PAGE_SIZE = 10


def show_pairs(agreement: Agreement) -> None:
    titles, chance = _titles(agreement), agreement.shared_by_chance
    overlap, correlation = st.columns(2, gap="large")
    with overlap:
        st.subheader(f"Cases shared in the top {agreement.top:,}", anchor=False)
        st.caption(
            f"Two random picks from these {counted(len(agreement.cases), 'case')} would share "
            f"{f'about {chance:,.0f}' if chance >= 1 else 'less than one'}."
        )
        chart(pair_grid(agreement.shared, titles, full=agreement.top), key="overlap")
    with correlation:
        st.subheader("Agreement on the whole order", anchor=False)
        st.caption("Rank correlation: 1 is the same order, and 0 is no relation.")
        chart(pair_grid(agreement.correlations, titles, full=1, digits=2), key="correlation")


def show_favourites(agreement: Agreement, *, key: str) -> None:
    favourites, n_methods = agreement.favourites, len(agreement.methods)
    st.subheader("Cases that most detectors put on top", anchor=False)
    unanimous = int((agreement.votes == n_methods).sum())
    st.caption(
        f"In the top {agreement.top:,} of every picked detector: {counted(unanimous, 'case')}. "
        "Under each detector is the case's rank among all in scope. Click a row to open its case."
    )
    table_place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(len(favourites), _PAGE_SIZE, noun="case", key=f"favourites {key}")
        download_csv("These cases", agreement.table, "agreement.csv", inputs=key)
    facts = case_facts(agreement.rankings[0].log, favourites[page]).drop("case_id")
    columns = {
        "case_id": st.column_config.TextColumn("Case"),
        "votes": st.column_config.ProgressColumn(
            "On top for", format=f"%d of {n_methods}", max_value=n_methods
        ),
        **{
            name: st.column_config.NumberColumn(METHODS[name].title, format="localized")
            for name in agreement.methods
        },
        "amount": AMOUNT,
        "label": LABEL,
    }
    with table_place:
        table = agreement.table(favourites[page]).hstack(facts)
        open_on_click(table, columns, key=f"favourites {key} {page.start}")


def show_hit_rates(agreement: Agreement) -> None:
    st.subheader(f"Known findings in the top {agreement.top:,}", anchor=False)
    try:
        hits = agreement.hit_rates()
    except InputError as error:
        st.warning(plain_message(error))
        return
    base_rate = hits["base_rate"].iloc[0]
    if not 0 < base_rate < 1:
        st.info("Label some of these cases as findings and some as not, to see hit rates.")
        return
    st.caption(
        f"A random pick would hit {percent(base_rate)}. The label is no part of any score, and "
        "cases with a blank one are not counted."
    )
    counts = zip(hits["findings"], hits["labelled"], strict=True)
    table = {
        "Detector": _titles(agreement),
        "Findings": [f"{found:,} of {labelled:,}" for found, labelled in counts],
        "Hit rate": pl.Series(hits["hit_rate"].to_numpy() * 100, nan_to_null=True),
    }
    bar = st.column_config.ProgressColumn(format="%.0f%%", max_value=100)
    st.dataframe(pl.DataFrame(table), column_config={"Hit rate": bar}, hide_index=True)


def _titles(agreement: Agreement) -> list[str]:
    return [METHODS[name].title for name in agreement.methods]
