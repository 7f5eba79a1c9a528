"""Ranking: the cases that deserve a person's time first, and why."""

import streamlit as st

from core.drawing.scores import score_distribution
from core.scoring.methods import METHODS
from pages.widgets.chart import chart
from pages.widgets.download import download_csv
from pages.widgets.ranked_list import show_ranked_list
from pages.widgets.ranking import choose_method, current_analysis, current_ranking
from pages.widgets.ranking_basis import note_varying_amounts, show_basis
from pages.widgets.session import require_log


def show() -> None:
    top = st.container(horizontal=True, vertical_alignment="center")
    top.title("Ranking", anchor=False)
    stored = require_log()

    about, spread = st.columns(2, gap="large")
    with about:
        choose_method(stored)
    analysis, ranking = current_analysis(stored), current_ranking(stored)
    with about:
        st.write(METHODS[analysis.method].about)
        note_varying_amounts(stored.log)
    with top:
        with st.popover("What it looks at", icon=":material/info:"):
            show_basis(stored.log, analysis)
        with st.popover("Download", icon=":material/download:"):
            inputs = (stored.id, analysis)
            download_csv("Ranking, with reasons", ranking.table, "ranking.csv", inputs=inputs)
            download_csv("Log, with scores", ranking.scored_events, "scored-log.csv", inputs=inputs)

    if ranking.is_flat:
        st.info(
            "Every case has the same score, so this order says nothing. Load a log with more "
            "cases, or with more about each: times, performers or amounts."
        )
    shown = show_ranked_list(ranking, key=f"ranking page {stored.id} {analysis.method}")
    if not ranking.is_flat:
        with spread:
            chart(score_distribution(ranking.scores, ranking.scores[shown]), key="scores")
        about.caption(
            "The chart counts all cases by score. Its orange bars hold those listed here."
        )
