"""The figures behind a process map, including all that the picture hides."""

from collections.abc import Callable
from functools import partial

import polars as pl
import streamlit as st
from streamlit.column_config import NumberColumn, ProgressColumn

from core.drawing.map_labels import Row
from core.formatting import counted
from core.log import EventLog
from core.mining.graph import Marker, Subject, with_units
from core.mining.heuristic import parallel_branches
from core.mining.merged import MergedGraph
from core.mining.simplify import MapView
from pages.widgets.download import download_csv
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.map_controls import Thresholds
from pages.widgets.map_selection import select_on_click

_MOST_ROWS = 20_000
_HEADINGS = {
    "activity": "Activity",
    "source": "From",
    "target": "To",
    "count": "Frequency",
    "cases": "Cases",
    "share": "Share of cases",
    "starts": "Starts a case",
    "ends": "Ends a case",
    "dependency": "Dependency",
    "in_net": "In the net",
    "drawn": "On the map",
    "side": "Branches come",
    "first": "One branch",
    "second": "The other",
    "measure": "Strength",
}


def show_tables(
    log: EventLog | MergedGraph, view: MapView, *, thresholds: Thresholds | None, inputs: object
) -> None:
    """`thresholds` are the heuristic miner's, where the map is its net."""
    graph = view.graph
    tables: dict[str, Callable[[], pl.DataFrame]] = {
        "Activities": lambda: view.marked_activities,
        "Paths": lambda: view.marked_paths,
        "Start activities": lambda: graph.start_activities,
        "End activities": lambda: graph.end_activities,
    }
    if thresholds:
        tables["Parallel steps"] = lambda: parallel_branches(
            log, view.edges, dependency=thresholds.dependency, threshold=thresholds.parallel
        )
    tabs = {name: partial(_show_table, name, make) for name, make in tables.items()}
    show_open_tab(tabs, graph.n_cases, inputs, key=f"map tables {len(tables)}")


def _show_table(name: str, make: Callable[[], pl.DataFrame], n_cases: int, inputs: object) -> None:
    table = make()
    if table.is_empty():
        st.info(
            "Every case has a single step, so there are no paths."
            if name == "Paths"
            else "No two branches on the map run in parallel. A lower threshold may find some."
        )
        return
    if name == "Parallel steps":
        st.caption(
            "Branches on the map that often follow each other, which suggests parallel work "
            "and not a choice between them."
        )
    order = st.selectbox(
        "Order by",
        [column.name for column in table if column.dtype.is_numeric() and column.count()],
        index=None,
        format_func=lambda column: f"{_heading(column)}, highest first",
        placeholder="Order by",
        label_visibility="collapsed",
        width=260,
        key=f"map order {name}",
    )
    if order:
        table = table.sort(order, descending=True, nulls_last=True, maintain_order=True)
    if table.height > _MOST_ROWS:
        st.caption(
            f"The first {counted(_MOST_ROWS, 'row')}. The download has all {table.height:,}."
        )
    shown = table.head(_MOST_ROWS)
    if "cases" in shown.columns and "share" not in shown.columns:
        place = shown.get_column_index("cases") + 1
        shown.insert_column(place, (shown["cases"] / n_cases).alias("share"))
    columns = {}
    for column in shown.iter_columns():
        if column.name.endswith(("_wait", "_work")):
            if column.null_count() == shown.height:
                shown = shown.drop(column.name)
                continue
            shown = shown.with_columns(_rounded_duration(column.name))
            columns[column.name] = NumberColumn(_heading(column.name), format="localized")
        elif column.name == "share":
            columns["share"] = ProgressColumn(
                _HEADINGS["share"], format="percent", min_value=0, max_value=1
            )
        elif column.dtype.is_numeric():
            digits = "%,d" if column.dtype.is_integer() else "%.3f"
            columns[column.name] = NumberColumn(_HEADINGS[column.name], format=digits)
    select_on_click(
        shown,
        lambda row: _subject(name, table.row(row, named=True)),
        columns={**_HEADINGS, **columns},
        key=f"map table {name} {order} {inputs}",
        placeholder="–",
    )
    file_name = f"{name.lower().replace(' ', '-')}.csv"
    download_csv("Download as CSV", partial(with_units, table), file_name, inputs=(inputs, order))


def _heading(column: str) -> str:
    return _HEADINGS.get(column) or column.replace("max", "longest").replace("_", " ").capitalize()


def _subject(table_name: str, row: Row) -> Subject:
    if table_name == "Paths":
        return row["source"], row["target"]
    activity: str = row["activity"]
    if table_name == "Start activities":
        return Marker.START, activity
    return (activity, Marker.END) if table_name == "End activities" else activity


def _rounded_duration(name: str) -> pl.Expr:
    """Seconds to their two largest units."""
    seconds = pl.col(name)
    step = pl.lit(0.001)
    for limit, unit in ((1, 1), (3600, 60), (86400, 3600), (100 * 86400, 86400)):
        step = pl.when(seconds >= limit).then(unit).otherwise(step)
    return ((seconds / step).round() * step * 1000).round().cast(pl.Int64).cast(pl.Duration("ms"))
