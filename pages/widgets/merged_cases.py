"""The top cases of a log that a cluster ranked: their list, and one of them."""

import numpy as np
import streamlit as st

from core.formatting import counted, quoted, shortened
from core.workspace.merged_runs import MergedRun
from core.writing.event_table import event_table
from pages.widgets.case_header import show_standing
from pages.widgets.case_list import case_facts, open_on_click
from pages.widgets.case_steps import show_steps
from pages.widgets.download import download_csv
from pages.widgets.look import title_row
from pages.widgets.navigation import go_to
from pages.widgets.paging import page_of
from pages.widgets.ranked_list import BETWEEN, COLUMNS, PAGE_SIZE
from pages.widgets.text import plain


def show_top_cases(run: MergedRun) -> None:
    st.caption(
        f"The top {run.log.n_cases:,} of {counted(run.entry.n_cases, 'case')}, all scored on a "
        "cluster. Click a row to open its case."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(run.log.n_cases, PAGE_SIZE, noun="case", key=f"top {run.id}")
        download_csv("This list", run.table, "top-cases.csv", inputs=run.id)
        download_csv("Their events", lambda: event_table(run.log), "top-events.csv", inputs=run.id)
    table = run.table(BETWEEN)[page]
    cases = np.array([run.log.case_index(case_id) for case_id in table["case_id"]])
    table = table.with_columns(case_facts(run.log, cases))
    open_on_click(table, COLUMNS, key=f"top {run.id} from {page.start}", row_height=76)


def show_top_case(run: MergedRun) -> None:
    case_id, ids = st.query_params.get("case", ""), run.top["case_id"]
    if (place := ids.index_of(case_id)) is None:
        title_row("Case")
        if case_id:
            st.warning(plain(f"The case {quoted(case_id)} is not among the top cases."))
        show_top_cases(run)
        return
    with title_row(f"Case {shortened(case_id)}"):
        for label, other in (("Previous", place - 1), ("Next", place + 1)):
            if st.button(label, disabled=not 0 <= other < len(ids)):
                go_to("case", case=ids[other])
    index = run.log.case_index(case_id)
    standing = run.standing(index)
    show_standing(run.log, index, standing)
    show_steps(run, index, [events for _, events in standing.reasons])
