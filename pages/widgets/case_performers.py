"""A case's performers, beside what each usually does in the log."""

import polars as pl
import streamlit as st
from streamlit.column_config import NumberColumn

from core.formatting import counted, percent
from core.log import EventLog
from core.mining.case import case_performers, one_case
from pages.widgets.clicks import fixed_table
from pages.widgets.paging import page_of

_ROWS_A_PAGE = 500


def show_performers(log: EventLog, index: int) -> None:
    if not one_case(log, index).resources:
        st.info(
            "No step of this case names a performer."
            if log.resources
            else "This log names no performers. If your file has them, pick their column on Load."
        )
        return
    table = case_performers(log, index)
    people = table["performer"].drop_nulls().unique()
    systems = int(people.is_in(log.roles.system_accounts).sum())
    who = counted(len(people) - systems, "person", "people")
    if systems:
        who += f" and {counted(systems, 'system account')}"
    st.caption(
        f"{who} worked on this case. The last column shows whether an activity is a performer's "
        "usual work: a small share means that others nearly always do it."
    )
    table = table[page_of(table.height, _ROWS_A_PAGE, noun="row", key=f"performers {index}")]
    notes = {name: f"{name} (system account)" for name in log.roles.system_accounts}
    names = [
        "(none named)" if name is None else notes.get(name, name) for name in table["performer"]
    ]
    shares = [
        f"{done:,} of {counted(total, 'time')} ({percent(done / total)})"
        for done, total in table.select("log_count", "log_total").iter_rows()
    ]
    fixed_table(
        table.select(pl.Series("Performer", names), "activity", "count", share=pl.Series(shares)),
        key=f"performer table {index}",
        height="content" if table.height <= 20 else 620,
        columns={
            "activity": "Activity",
            "count": NumberColumn("Times in this case", format="%,d", alignment="left"),
            "share": "Their share of this activity in the whole log",
        },
    )
