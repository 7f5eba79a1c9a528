"""Some cases of a log, a page at a time. A click on a row opens its case."""

from collections.abc import Mapping
from typing import Any

import polars as pl
import streamlit as st

from core.arrays import Ints
from core.formatting import MISSING, day, duration
from core.log import EventLog
from core.writing.case_table import case_table
from pages.widgets.clicks import selected_row
from pages.widgets.download import download_csv
from pages.widgets.navigation import go_to
from pages.widgets.paging import page_of
from pages.widgets.text import money_in_column

_COLUMNS = {
    "case_id": st.column_config.TextColumn("Case"),
    "started": st.column_config.TextColumn("Started"),
    "duration": st.column_config.TextColumn("Duration", alignment="right"),
    "steps": st.column_config.NumberColumn("Steps", format="localized"),
    "amount": st.column_config.TextColumn("Amount", alignment="right"),
    "label": st.column_config.TextColumn("Label", width=70),
}


def show_cases(log: EventLog, cases: Ints, *, key: str, page_size: int = 10) -> None:
    """`cases` are positions in `log`. `key` must differ wherever they do."""
    table_place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(len(cases), page_size, noun="case", key=f"cases {key}")
        download_csv("These cases", lambda: case_table(log, cases), "cases.csv", inputs=key)
    with table_place:
        open_on_click(case_facts(log, cases[page]), _COLUMNS, key=f"cases {key} {page.start}")


def case_facts(log: EventLog, cases: Ints) -> pl.DataFrame:
    """`case_table`, written for people."""
    table = case_table(log, cases)
    facts = {"case_id": table["case_id"], "steps": table["steps"]}
    if log.has_times:
        facts["started"] = pl.Series([day(first) for first in table["first_day"]], dtype=pl.String)
        seconds = table["seconds"].fill_null(float("nan"))
        facts["duration"] = pl.Series(list(map(duration, seconds)), dtype=pl.String)
    if log.has_amounts:
        amounts = map(money_in_column, table["amount"].fill_null(float("nan")), table["currency"])
        facts["amount"] = pl.Series(list(amounts), dtype=pl.String)
    if "label" in table.columns:
        facts["label"] = table["label"].replace_strict({1: "Yes", 0: "No"}, default=MISSING)
    return pl.DataFrame(facts)


def open_on_click(
    table: pl.DataFrame, columns: Mapping[str, Any], *, key: str, **look: Any
) -> None:
    """Shows those of `columns` that the table has. It must have `case_id`."""
    if (row := selected_row(table, columns, key=key, height="content", **look)) is not None:
        go_to("case", case=table["case_id"][row])
