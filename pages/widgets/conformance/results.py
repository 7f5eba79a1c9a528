"""What a conformance check found: counts, deviations, and the cases behind each."""

import numpy as np
import polars as pl
import streamlit as st

from core.arrays import Ints
from core.formatting import MISSING, counted, percent
from core.mining.conformance.checking import DEVIATES, NOT_CHECKED, STATUSES, Conformance
from pages.widgets.case_list import case_facts, open_on_click
from pages.widgets.clicks import selected_row
from pages.widgets.download import download_csv
from pages.widgets.paging import page_of
from pages.widgets.text import plain

_PAGE_SIZE = 10
_TITLES = {
    "fits": ("Fit", "Cases that follow the model from its start to its end."),
    "deviates": ("Deviate", "Cases with a step missing, added or out of order."),
    "order unknown": ("Order unknown", "Only steps with the same time seem out of order."),
    "not checked": ("Not checked", "Nothing is known about these cases."),
}
_FITNESS = "100% is a perfect fit. Each missing or extra step lowers it."
_CASE_COLUMNS = {
    "case_id": st.column_config.TextColumn("Case"),
    "fitness": st.column_config.TextColumn("Fitness", alignment="right", help=_FITNESS, width=70),
    "started": st.column_config.TextColumn("Started"),
    "amount": st.column_config.TextColumn("Amount", alignment="right"),
    "deviations": st.column_config.TextColumn("Deviations", width=640),
}


def show_results(result: Conformance, *, key: str) -> None:
    _show_counts(result)
    if result.counts["fits"] == result.log.n_cases:
        st.success("Every case fits.")
    deviation = _choose_deviation(result, key=key) if result.findings.deviations else None
    if deviation is None:
        status = _choose_status(result, key=key)
        cases, key_of_list = np.flatnonzero(result.status == status), f"{key} status {status}"
    else:
        cases, key_of_list = result.findings.cases_of(deviation), f"{key} deviation {deviation}"
        words = plain(str(result.findings.deviations[deviation]))
        st.markdown(f"**{counted(len(cases), 'case')}:** {words}")
    _show_cases(result, result.worst_first(cases), key=key_of_list)
    with st.container(horizontal=True):
        download_csv("Fitness of every case", result.case_table, "conformance.csv", inputs=key)
        download_csv("Deviations", lambda: result.findings.table, "deviations.csv", inputs=key)


def _show_counts(result: Conformance) -> None:
    with st.container(horizontal=True):
        for status, count in result.counts.items():
            if count or status in ("fits", "deviates"):
                title, meaning = _TITLES[status]
                share = percent(count / result.log.n_cases)
                st.metric(title, f"{count:,} ({share})", help=meaning)
        mean = result.mean_fitness
        st.metric(
            "Average fitness",
            MISSING if mean is None else percent(mean),
            help=f"Of the cases checked. {_FITNESS}",
        )


def _choose_deviation(result: Conformance, *, key: str) -> int | None:
    n_checked = int((result.status != NOT_CHECKED).sum())
    table = result.findings.table.select("deviation", "cases", share=pl.col("cases") / n_checked)
    st.caption("Click a deviation to list its cases. A case can have several.")
    columns = {
        "deviation": st.column_config.TextColumn("Deviation", width="large"),
        "cases": st.column_config.NumberColumn("Cases", format="localized", width="small"),
        "share": st.column_config.ProgressColumn(
            "Share of the cases checked", format="percent", min_value=0, max_value=1
        ),
    }
    height = "content" if table.height <= 8 else 315
    return selected_row(table, columns, key=f"{key} deviations", height=height)


def _choose_status(result: Conformance, *, key: str) -> int:
    present = [n for n, status in enumerate(STATUSES) if result.counts[status]]
    return st.segmented_control(
        "Cases",
        present,
        default=DEVIATES if DEVIATES in present else present[0],
        format_func=lambda n: _TITLES[STATUSES[n]][0],
        required=True,
        key=f"{key} status",
        persist_state="session",
    )


def _show_cases(result: Conformance, cases: Ints, *, key: str) -> None:
    table_place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(len(cases), _PAGE_SIZE, noun="case", key=f"{key} page")
        download_csv("These cases", lambda: result.case_table(cases), "cases.csv", inputs=key)
    shown = cases[page]
    table = case_facts(result.log, shown).with_columns(
        fitness=pl.Series(list(map(percent, result.fitness[shown])), dtype=pl.String),
        deviations=result.findings.sentences(shown).fill_null(MISSING),
    )
    with table_place:
        open_on_click(table, _CASE_COLUMNS, key=f"{key} cases {page.start}")
