"""Ranking: the cases that deserve a person's time first, and why."""

import streamlit as st

from core.drawing.scores import score_distribution
from core.formatting import counted
from core.scoring.methods import METHODS
from core.scoring.ranking import Ranking
from pages.widgets.capacity import choose_list, current_choice, current_shortlist
from pages.widgets.chart import chart
from pages.widgets.download import download_csv
from pages.widgets.filters.bar import require_view
from pages.widgets.ranked_list import show_ranked_list
from pages.widgets.ranking import choose_method, current_analysis, current_ranking
from pages.widgets.ranking_basis import note_varying_amounts, show_basis
from pages.widgets.rules.state import current_hits
from pages.widgets.text import plain
from pages.widgets.work import awaited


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
    if ranking.is_flat:
        st.info(
            "Every case has the same score, so this order says nothing. Load a log with more "
            "cases, or with more about each: times, performers or amounts."
        )
    awaited("Sorting the reasons into kinds", Ranking.reason_kinds, ranking)
    choose_list(opened, ranking)
    choice, chosen = current_choice(opened, ranking), current_shortlist(opened, ranking)

    with top:
        basis = st.popover(
            "What it looks at", icon=":material/info:", on_change="rerun", key="basis"
        )
        if basis.open:
            with basis:
                show_basis(ranking, analysis)
        with st.popover("Download", icon=":material/download:"):
            inputs = (opened.stored.id, analysis)
            download_csv(
                "This list", chosen.table, "list.csv", inputs=(opened.key, analysis, choice)
            )
            download_csv("Ranking, with reasons", ranking.table, "ranking.csv", inputs=inputs)
            download_csv("Log, with scores", ranking.scored_events, "scored-log.csv", inputs=inputs)
    if not ranking.is_flat:
        with spread:
            chart(score_distribution(chosen), key="scores")
    if selection.view_filters:
        hidden = selection.scope.n_cases - selection.view.n_cases
        about.caption(
            f"Filters hide {counted(hidden, 'case')} from the list. Scores, ranks and shares "
            "still cover every case in scope."
        )

    if not chosen.size:
        st.info("No case in view fits these choices. Remove a kind of reason or a filter.")
        return
    st.markdown(f"**Your list:** {plain(str(chosen))}. {plain(' '.join(chosen.notes))}")
    key = f"ranking page {opened.key} {analysis.method} {choice}"
    show_ranked_list(chosen, current_hits(opened), key=key)
