"""One entity: its history with the expected band, what was out of line, its peers and its cases."""

import numpy as np
import polars as pl
import streamlit as st

from core.drawing.behaviour_charts import (
    MOST_POINTS,
    amount_history_chart,
    pace_history_chart,
    peer_chart,
)
from core.errors import InputError
from core.formatting import counted, day, listed, quoted, shortened
from core.log import EventLog
from core.scoring.behaviour.busy_periods import usual_unit
from core.scoring.behaviour.changes import find_changes
from core.scoring.behaviour.history import entity_history
from core.scoring.behaviour.peers import beside_peers, find_peer_groups
from core.scoring.behaviour.signatures import LEAST_HISTORY
from pages.widgets.case_list import open_on_click, show_cases
from pages.widgets.chart import chart, selected_points
from pages.widgets.download import download_csv
from pages.widgets.filters.state import Opened
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.navigation import go_to
from pages.widgets.paging import page_of
from pages.widgets.text import plain, plain_message
from pages.widgets.work import awaited

_FLAGGED = {
    "case_id": st.column_config.TextColumn("Case"),
    "day": st.column_config.TextColumn("Day"),
    "score": st.column_config.NumberColumn("Score", format="%.1f"),
    "reasons": st.column_config.TextColumn("Why", width=380),
}


def show_entity(opened: Opened, column: str, entity: str) -> None:
    log, key = opened.selection.scope, f"{opened.key} {column!r} {entity!r}"
    history = awaited("Following this history", entity_history, log, column, entity)
    cases = np.unique(history["case"].to_numpy())
    st.subheader(plain(f"{shortened(column)} {quoted(entity)}"), anchor=False)
    currencies = history.drop_nulls("amount")["currency"].unique(maintain_order=True).to_list()
    currency = currencies[0] if currencies else ""
    if len(currencies) > 1:
        currency = st.selectbox("Currency", currencies, key=f"currency {key}", width=140)
    _show_history(log, column, entity, history, currency, key)
    if opened.selection.view_filters:
        st.caption("The history holds every case in scope. The filters narrow only the lists.")

    shown = history.filter(opened.selection.in_view[history["case"].to_numpy()])
    flagged = shown.filter("flagged").sort("score", descending=True, maintain_order=True)
    flagged = flagged.unique("case", keep="first", maintain_order=True)
    views = {
        "Out of line": lambda: _show_flagged(flagged, key),
        "Beside its peers": lambda: _show_peers(log, column, entity, currency, key),
        "Its cases": lambda: show_cases(
            log, cases[opened.selection.in_view[cases]], key=f"entity {key}"
        ),
    }
    show_open_tab(views, key="entity view")
    download_csv("This history", lambda: history.drop("case"), "history.csv", inputs=key)


def _show_flagged(flagged: pl.DataFrame, key: str) -> None:
    if flagged.is_empty():
        st.caption("None of these cases is out of line with what came before it.")
        return
    st.caption(f"{counted(flagged.height, 'case')}, the most unusual first. Click one to open it.")
    place = st.container()
    page = page_of(flagged.height, 5, noun="case", key=f"flagged {key}")
    rows = flagged[page].with_columns(day=pl.Series(list(map(day, flagged[page]["time"]))))
    with place:
        open_on_click(rows, _FLAGGED, key=f"flagged {key} {page.start}", row_height=84)


def _show_history(
    log: EventLog, column: str, entity: str, history: pl.DataFrame, currency: str, key: str
) -> None:
    changes = awaited("Looking for lasting changes", find_changes, log, column).filter(
        entity=entity
    )
    rows = history.drop_nulls("amount").filter(currency=currency)
    if rows.height:
        days = changes.filter(measure="amount", currency=currency)["day"]
        figure = amount_history_chart(rows, currency, days)
        words = (
            "The band and the levels rest only on earlier amounts. A point inside the band can be "
            "out of line for its timing or other values."
        )
    else:
        rows, days = history.drop_nulls("gap"), changes.filter(measure="gap")["day"]
        figure, words = pace_history_chart(rows, days), "The levels rest only on earlier cases."
    if rows.is_empty():
        st.caption("It appears at only one moment, so it has no history to draw.")
        return
    for point in selected_points(figure, f"history {key} {currency!r}"):
        if (case := point.get("customdata")) is not None:
            go_to("case", case=log.case_ids[int(np.ravel(case)[0])])
    words += f" Until it has {LEAST_HISTORY} of its own, those of its peers stand in."
    words += " An upright line is a lasting change." * bool(len(days))
    words += " Ordinary points are thinned out." * (rows.height > MOST_POINTS)
    st.caption(f"{words} Click a point to open its case.")


def _show_peers(log: EventLog, column: str, entity: str, currency: str, key: str) -> None:
    try:
        groups = awaited("Finding its peers", find_peer_groups, log, column)
    except InputError as error:
        st.caption(plain_message(error))
        return
    peers, half = groups.peers_of(entity, currency), day(groups.second_half)
    if not peers:
        st.caption(f"It has no peer group: it, or the others, had too few cases before {half}.")
        return
    unit = usual_unit(log, column)
    title = f"Total{currency and f' in {currency}'}" if log.has_amounts else "Cases"
    table = beside_peers(log, column, entity, currency, unit)
    chart(peer_chart(table, f"{title} per {unit}"), f"peers {key}")
    names = listed(map(quoted, peers), most=3)
    st.caption(
        plain(f"Its peers are the {len(peers)} that were most like it before {half}: {names}.")
    )
