"""Segments by levels, and on a self-organising map."""

import polars as pl
import streamlit as st

from core.drawing.segment_charts import feature_map, findings_map, sunburst
from core.formatting import counted, percent
from core.scoring.segments.settings import CLUSTERERS, MOST_LEVELS, PER_LEVEL, Settings
from pages.widgets.chart import chart, selected_points
from pages.widgets.segments.choose import Shown, keep
from pages.widgets.segments.detail import show_segment

_STEADYING_CASES = 30  # so that a handful of cases is not the first segment shown


def show_tree(shown: Shown) -> None:
    picture, detail = st.columns(2, gap="medium")
    if not any("." in name for name in shown.found.model.names):  # saved levels stay as they are
        with picture.container(horizontal=True):
            levels = _kept_number("Levels", MOST_LEVELS, 2)
            count = _kept_number("Parts at each split", 10, PER_LEVEL)
        method = shown.found.model.method
        method = method if "levels" in CLUSTERERS[method].takes else "kmeans"
        settings = Settings(method=method, levels=levels, segments=count)
        with picture:
            shown = Shown.of(shown.opened, settings, "Grouping the cases by levels")
    found = shown.found
    with picture:
        title = CLUSTERERS[found.model.method].title
        st.caption(f"Broad {title} segments inside, their parts outside. Click one to zoom.")
        chart(sunburst(found), "segment tree")
        with st.container(horizontal=True):
            keep(shown, "levels")
    nodes = found.tree.sort(pl.col("segment").str.split(".").cast(pl.List(pl.Int64)))
    titles = {
        row["segment"]: "\u2003" * row["segment"].count(".")
        + f"{row['segment']} · {counted(row['cases'], 'case')}"
        + f" · {percent(row['training_findings'] / max(row['training_cases'], 1))} findings"
        * bool(row["training_cases"])
        for row in nodes.to_dicts()
    }
    broad = nodes.filter(parent="")
    rates = broad["training_findings"] / (broad["training_cases"] + _STEADYING_CASES)
    with detail:
        name = st.selectbox(
            "Segment",
            list(titles),
            list(titles).index(broad["segment"][rates.arg_max() or 0]),
            format_func=titles.__getitem__,
            key=f"branch {shown.lasting_key}",
            persist_state="session",
        )
        show_segment(shown, name)


def show_map(shown: Shown) -> None:
    if shown.found.model.method != "som":
        shown = Shown.of(shown.opened, Settings(method="som"), "Placing the cases on a map")
    found = shown.found
    st.caption(
        "A self-organising map has segments of its own: each square is one, and neighbours are "
        "alike. Compare the two sides to see what marks a region. Click a square on the left to "
        "see its cases below."
    )
    left, right = st.columns(2, gap="medium", vertical_alignment="bottom")
    with left:
        st.write("Rate of findings" if found.model.rates else "Number of cases")
        points = selected_points(findings_map(found), f"nodes {shown.key}")
    with right:
        feature = st.selectbox(
            "Feature", found.model.population.features, format_func=lambda each: each.name
        )
        chart(feature_map(found, feature), "feature map")
    for point in points:
        st.session_state[f"node {shown.lasting_key}"] = f"R{point['y']}C{point['x']}"
    show_segment(
        shown, st.session_state.get(f"node {shown.lasting_key}", found.table["segment"][0])
    )


def _kept_number(label: str, most: int, usual: int) -> int:
    """Still the same on coming back from a case."""
    return st.number_input(label, 2, most, usual, width=140, key=label, persist_state="session")
