"""What the audit tests and sampling share: refusals, the currency, and rows that open cases."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import plotly.graph_objects as go
import polars as pl
import streamlit as st

from core.amounts import currencies_in_use
from core.audit.analytics.groups import CaseGroups
from core.errors import ChoiceNeededError, InputError
from core.formatting import counted, money
from core.log import EventLog
from pages.widgets.case_list import show_cases
from pages.widgets.chart import selected_points
from pages.widgets.clicks import is_new_click, selected_row
from pages.widgets.download import download_csv
from pages.widgets.navigation import link_to
from pages.widgets.paging import page_of
from pages.widgets.text import plain, plain_message


@contextmanager
def refusals_explained() -> Iterator[None]:
    try:
        yield
    except ChoiceNeededError as error:
        st.warning(plain(f"{error.problem} Choose it on the Load page."))
        link_to("load", "Go to the Load page")
    except InputError as error:
        st.info(plain_message(error))


def choose_currency(log: EventLog, *, key: str, or_all: bool = False) -> str | None:
    """`None` where there is nothing to choose, or for all of them."""
    used = currencies_in_use(log)
    if len(used) < 2:
        return None
    names = {name: f"{name or 'None named'} ({counted(n, 'case')})" for name, n in used.items()}
    options = names | {"*": "All together"} if or_all else names
    chosen = st.selectbox(
        "Currency", options, format_func=options.__getitem__, key=f"currency {key}", width=220
    )
    return None if chosen == "*" else chosen


def show_cautions(cautions: tuple[str, ...]) -> None:
    if cautions:
        st.warning("\n\n".join(map(plain, cautions)), icon=":material/info:")


def as_money(table: pl.DataFrame, *names: str, currency: str = "") -> pl.DataFrame:
    """These columns written for people, in each row's `currency` if the table has one."""
    currencies = table["currency"] if "currency" in table.columns else [currency] * table.height
    return table.with_columns(
        pl.Series(
            name, list(map(money, table[name].fill_null(float("nan")), currencies)), pl.String
        )
        for name in names
    )


def picked_row(key: str) -> int | None:
    """The row whose bar or cell was last clicked. It is still there on coming back from a case."""
    row: int | None = st.session_state.get(f"picked {key}")
    return row


def pick_by_bar(figure: go.Figure, *, key: str) -> None:
    points = selected_points(figure.update_layout(dragmode=False), f"bars {key}")
    row = next((point["point_index"] for point in points), None)
    if is_new_click(row, key=f"bars {key}"):
        st.session_state[f"picked {key}"] = row


def pick_by_row(
    table: pl.DataFrame, columns: Mapping[str, Any], *, key: str, part: int = 0
) -> None:
    """Shows those of `columns` that the table has. Its column `row` says what a click picks."""
    place = selected_row(table, columns, key=f"rows {key} {part}", height="content", placeholder="")
    row = None if place is None else table["row"][place]
    if is_new_click(row, key=f"rows {key}"):
        st.session_state[f"picked {key}"] = row


def show_groups(
    log: EventLog,
    groups: CaseGroups,
    columns: Mapping[str, Any],
    *,
    key: str,
    title: Callable[[dict[str, Any]], str],
    written: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows,
    figure: go.Figure | None = None,
) -> None:
    """A test's table, and beside it the cases of the row or bar that was clicked."""
    show_cautions(groups.cautions)
    st.markdown(plain(groups.summary))
    if groups.rows.is_empty():
        return
    left, right = st.columns([3, 2])
    with left:
        if figure:
            pick_by_bar(figure, key=key)
        table_place = st.container()
        with st.container(horizontal=True, vertical_alignment="center"):
            page = page_of(groups.rows.height, 15 if figure else 10, noun="row", key=f"page {key}")
            download_csv("All, with their cases", groups.by_case, "audit-test.csv", inputs=key)
        with table_place:
            rows = groups.rows.drop("members").with_row_index("row")[page]
            pick_by_row(written(rows), columns, key=key, part=page.start)
    with right:
        if (row := picked_row(key)) is None:
            st.caption(f"Click a {'bar or a ' if figure else ''}row to see its cases.")
            return
        st.markdown(f"**{plain(title(groups.rows.drop('members').row(row, named=True)))}**")
        if len(cases := groups.cases_of(row)):
            show_cases(log, cases, key=f"{key} {row}")
        else:
            st.caption("It has no cases.")
