"""Customers, vendors or performers, the most unusual first, beside the history of one."""

import streamlit as st

from core.formatting import counted, shortened
from core.scoring.behaviour.entities import what_is_missing
from core.scoring.behaviour.history import entity_table
from core.scoring.behaviour.judging import FLAGGED
from pages.widgets.behaviour.entity_choice import choose_column, in_view
from pages.widgets.behaviour.entity_view import show_entity
from pages.widgets.download import download_csv
from pages.widgets.filters.state import Opened
from pages.widgets.picked_row import MOST_LISTED, cut_notice, picked_row
from pages.widgets.work import awaited

_OUT_OF_LINE = f"Cases that score {FLAGGED:g} or more against its own earlier behaviour."


def show_entities(opened: Opened) -> None:
    listing, beside = st.columns([2, 3], gap="medium")
    choice, search = listing.columns(2)
    with choice if what_is_missing(opened.selection.scope) is None else listing:
        column = choose_column(opened)
    if column is None:
        return
    log, key = opened.selection.scope, f"{opened.key} {column!r}"
    with beside:
        table = awaited("Following each history", entity_table, log, column)
    table = in_view(opened, column, table)
    sought = search.text_input("Find", key=f"entity search {key}", persist_state="session").strip()
    if sought:
        names = table["entity"].str.to_lowercase()
        table = table.filter(names.str.contains(sought.lower(), literal=True))
        table = table.sort(table["entity"] != sought, maintain_order=True)
    if table.is_empty():
        beside.info("Nothing matches. Change the search or the column, or remove a filter.")
        return
    key = f"{key} {sought!r}"
    with listing:
        columns = {
            "entity": st.column_config.TextColumn(shortened(column), width=150),
            "cases": st.column_config.NumberColumn("Cases", format="localized", width=62),
            "flagged": st.column_config.NumberColumn(
                "Out of line", format="localized", width=84, help=_OUT_OF_LINE
            ),
            "score": st.column_config.NumberColumn("Top score", format="%.1f", width=76),
        }
        row = picked_row(table.head(MOST_LISTED), columns, key=f"entities {key}", rows=12)
        flagged = int((table["flagged"] > 0).sum())
        st.caption(
            f"{flagged:,} of {counted(table.height, 'history', 'histories')} have a case that is "
            f"out of line.{cut_notice(table)} Click a row for its history."
        )
        download_csv("This list", table.clone, "histories.csv", inputs=key)
    with beside:
        show_entity(opened, column, table["entity"][row])
