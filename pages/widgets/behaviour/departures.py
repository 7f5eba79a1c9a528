"""Across all entities: lasting changes, periods out of line, and those who left their peers."""

from collections.abc import Callable
from typing import Any

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.formatting import counted, day, duration, money, number, shortened
from core.log import EventLog
from core.scoring.behaviour.busy_periods import FEWEST_EARLIER, find_busy_periods, usual_unit
from core.scoring.behaviour.calendar import EVERY, period_name
from core.scoring.behaviour.changes import find_changes
from core.scoring.behaviour.peers import find_peer_groups
from pages.widgets.behaviour.entity_choice import choose_column, in_view
from pages.widgets.behaviour.entity_view import show_entity
from pages.widgets.download import download_csv
from pages.widgets.filters.state import Opened
from pages.widgets.picked_row import MOST_LISTED, cut_notice, picked_row
from pages.widgets.text import plain_message
from pages.widgets.work import awaited

_TITLE = "Looking through the histories"
# The table, what it lists, and how to say one of its rows.
_Listing = tuple[pl.DataFrame, str, Callable[..., str]]


def show_departures(opened: Opened) -> None:
    log = opened.selection.scope
    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    with toolbar:
        if (column := choose_column(opened)) is None:
            return
        kind = st.segmented_control(
            "Look for",
            list(_KINDS),
            default=next(iter(_KINDS)),
            required=True,
            key="departure kind",
            persist_state="session",
        )
    try:
        table, about, say = _KINDS[kind](log, column, toolbar)
    except InputError as error:
        st.info(plain_message(error))
        return
    table, key = in_view(opened, column, table), f"{opened.key} {column!r} {about}"
    if table.is_empty():
        st.caption(about)
        st.info("There are none here. Follow another column, or look for something else.")
        return
    st.caption(f"{about}{cut_notice(table)} Click a row for its history.")
    listed = table.head(MOST_LISTED)
    listed = listed.with_columns(words=pl.Series([say(**row) for row in listed.to_dicts()]))
    columns = {
        "entity": st.column_config.TextColumn(shortened(column), width=160),
        "words": st.column_config.TextColumn("What happened", width=760),
    }
    row = picked_row(listed, columns, key=f"departures {key}", rows=6)
    download_csv("This list", table.clone, "changes.csv", inputs=key)
    show_entity(opened, column, listed["entity"][row])


def _changes(log: EventLog, column: str, toolbar: DeltaGenerator) -> _Listing:
    def say(measure: str, currency: str, before: float, after: float, **row: Any) -> str:
        levels = (
            money(x, currency) if measure == "amount" else duration(x) for x in (before, after)
        )
        what = "amount" if measure == "amount" else "gap between cases"
        return f"On {day(row['day'])} its typical {what} went from {' to '.join(levels)}."

    about = "Lasting changes in the typical amount or pace, the clearest first."
    return awaited(_TITLE, find_changes, log, column), about, say


def _periods(log: EventLog, column: str, toolbar: DeltaGenerator) -> _Listing:
    units = list(EVERY)
    usual = units.index(awaited("Measuring the usual pace", usual_unit, log, column))
    unit = toolbar.selectbox("Period", units, usual, format_func=str.capitalize, width=140)

    def say(measure: str, currency: str, value: float, expected: float, **row: Any) -> str:
        figure, mean = counted(value, "case"), number(expected)
        if measure == "total":
            figure, mean = f"a total of {money(value, currency)}", money(expected, currency)
        return f"{period_name(row['period'], unit)}: {figure}; earlier {unit}s averaged {mean}."

    about = (
        f"{unit.capitalize()}s whose count or total is far above those of its {FEWEST_EARLIER} or "
        f"more earlier {unit}s, the furthest first."
    )
    return awaited(_TITLE, find_busy_periods, log, column, unit), about, say


def _peers(log: EventLog, column: str, toolbar: DeltaGenerator) -> _Listing:
    groups = awaited(_TITLE, find_peer_groups, log, column)

    def say(currency: str, **row: Any) -> str:
        before, after, peers = (
            money(row[name], currency) if log.has_amounts else counted(row[name], "case")
            for name in ("before", "after", "expected")
        )
        return f"First half {before}, second half {after}; at its peers' rate, {peers}."

    about = (
        f"Those that grew or shrank most, from {day(groups.second_half)} on, beside the peers that "
        "they resembled until then."
    )
    return groups.furthest_first(), about, say


_KINDS = {"Lasting changes": _changes, "Periods out of line": _periods, "Apart from peers": _peers}
