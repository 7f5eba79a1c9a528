"""Ranking: the cases that deserve a person's time first, and why."""

import streamlit as st

from core.drawing.scores import score_distribution
from core.formatting import counted
from core.scoring.methods import METHODS
from pages.widgets.chart import chart
from pages.widgets.download import download_csv
from pages.widgets.filters.bar import require_view
from pages.widgets.ranked_list import show_ranked_list
from pages.widgets.ranking import choose_method, current_analysis, current_ranking
from pages.widgets.ranking_basis import note_varying_amounts, show_basis


def show() -> None:
    top = st.container(horizontal=True, vertical_alignment="center")
    top.title("Ranking", anchor=False)
    opened = require_view()
    selection = opened.selection

    about, spread = st.columns(2, gap="large")
    with about:
        choose_method(opened)
    analysis, ranking = current_analysis(opened), current_ranking(opened)
    with about:
        st.write(METHODS[analysis.method].about)
        note_varying_amounts(selection.scope)
    with top:
        with st.popover("What it looks at", icon=":material/info:"):
            show_basis(selection.scope, analysis)
        with st.popover("Download", icon=":material/download:"):
            inputs = (opened.stored.id, analysis)
            download_csv("Ranking, with reasons", ranking.table, "ranking.csv", inputs=inputs)
            download_csv("Log, with scores", ranking.scored_events, "scored-log.csv", inputs=inputs)

    if ranking.is_flat:
        st.info(
            "Every case has the same score, so this order says nothing. Load a log with more "
            "cases, or with more about each: times, performers or amounts."
        )
    order = ranking.order[selection.in_view[ranking.order]]
    if selection.view_filters:
        about.caption(
            f"Filters hide {counted(selection.scope.n_cases - len(order), 'case')} from the list. "
            "Scores, ranks and downloads still cover every case in scope."
        )
    shown = show_ranked_list(ranking, order, key=f"ranking page {opened.key} {analysis.method}")
    if not ranking.is_flat:
        with spread:
            chart(score_distribution(ranking.scores, ranking.scores[shown]), key="scores")
        about.caption(
            "The chart counts all cases by score. Its orange bars hold those listed here."
        )
