"""How the whole log changes: trends, which periods differ, and in what."""

import streamlit as st

from core.drawing.behaviour_charts import period_matrix_chart, trend_chart
from core.errors import InputError
from core.formatting import percent, shortened
from core.log import EventLog
from core.scoring.behaviour.log_drift import (
    CLEARLY_APART,
    FEWEST_CASES,
    MOST_CASES,
    PeriodMatrix,
    period_matrix,
)
from core.scoring.behaviour.trends import DURATION, find_trends
from pages.widgets.behaviour.parts import lacks_times
from pages.widgets.chart import chart
from pages.widgets.compare.differences import show_differences
from pages.widgets.download import download_csv
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain, plain_message
from pages.widgets.work import awaited

_CHARTS_A_ROW = 4


def show_drift(opened: Opened) -> None:
    log = opened.log
    if lacks_times(log):
        return
    _show_trends(log, opened.key)
    st.subheader("Which periods differ", anchor=False)
    try:
        matrix = awaited("Learning to tell the periods apart", period_matrix, log, 0)
    except InputError as error:
        st.info(plain_message(error))
        return
    _show_matrix(matrix)
    st.subheader("What changed", anchor=False)
    with st.container(horizontal=True):
        first, second = (
            matrix.names.index(
                st.selectbox(label, matrix.names, place, key=f"{label} {opened.key}", width=240)
            )
            for place, label in enumerate(("Between", "And"), start=matrix.sharpest_turn)
        )
    if first == second:
        st.info("Choose two different periods.")
        return
    show_differences(matrix.comparison(first, second), f"drift {opened.key} {first} {second}")


def _show_trends(log: EventLog, key: str) -> None:
    trends = awaited("Following the trends", find_trends, log)
    places = st.columns(min(len(trends.directions), _CHARTS_A_ROW))
    for place, (measure, direction) in enumerate(trends.directions.items()):
        with places[place % _CHARTS_A_ROW]:
            title = "Median duration" if measure == DURATION else shortened(measure)
            st.markdown(f"**{plain(title)}**  \n:gray[{direction.capitalize()}]")
            chart(trend_chart(trends.table, measure), f"trend {place}")
    words = f"By the {trends.unit} in which a case starts. Hatched bars cover only part of one."
    if log.n_events > log.n_cases:
        words += " The latest cases may be unfinished, which makes them look shorter."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(words)
        download_csv("Trends", trends.table.clone, "trends.csv", inputs=key)


def _show_matrix(matrix: PeriodMatrix) -> None:
    turn = matrix.sharpest_turn
    auc, (first, second) = matrix.auc[turn, turn + 1], matrix.names[turn : turn + 2]
    if auc >= CLEARLY_APART:
        st.write(
            f"The sharpest turn is from **{first}** to **{second}**: given one case of each, a "
            f"classifier tells which is which {percent(auc)} of the time."
        )
    elif matrix.auc.max() >= CLEARLY_APART:
        st.write("No period differs clearly from the next, but some that lie further apart do.")
    else:
        st.write("No two periods differ clearly.")
    chart(period_matrix_chart(matrix), "period matrix")
    small = f" Periods with under {FEWEST_CASES} cases are left out: {matrix.too_small:,}."
    st.caption(
        f"How well a classifier tells two {matrix.unit}s' cases apart without their dates "
        f"(ROC AUC): 0.5 is not at all, 1 is always. It sees a seeded sample of up to {MOST_CASES} "
        f"cases a {matrix.unit}.{small * bool(matrix.too_small)}"
    )
