"""Ranking: the cases that deserve a person's time first, and why."""

import streamlit as st

from core.analysis import Analysis
from core.audit.rules.hits import Hits
from core.drawing.scores import score_distribution
from core.formatting import counted
from core.scoring.methods import METHODS
from core.scoring.ranking import Ranking
from core.scoring.shortlist import Shortlist
from pages.widgets.capacity import choose_list, current_choice, current_shortlist
from pages.widgets.chart import chart
from pages.widgets.download import download_csv
from pages.widgets.filters.bar import require_view
from pages.widgets.filters.state import Opened
from pages.widgets.look import title_row
from pages.widgets.navigation import go_to
from pages.widgets.ranked_list import show_ranked_list, with_rules
from pages.widgets.ranking import choose_method, current_analysis, current_ranking, show_notices
from pages.widgets.ranking_basis import note_varying_amounts, show_basis
from pages.widgets.rules.state import current_hits
from pages.widgets.text import plain
from pages.widgets.work import awaited


def show() -> None:
    top = title_row("Ranking")
    opened = require_view(top)
    selection = opened.selection
    choose_method(opened, top)
    analysis, ranking = current_analysis(opened), current_ranking(opened)
    about, spread = st.columns([2, 1])
    with about:
        st.write(METHODS[analysis.method].about)
        show_notices(opened)
        note_varying_amounts(selection.scope)
    if ranking.is_flat:
        st.info(
            "Every case has the same score, so this order says nothing. Load a log with more "
            "cases, or with more about each: times, performers or amounts."
        )
    awaited("Sorting the reasons into kinds", Ranking.reason_kinds, ranking)
    with about:
        choose_list(opened, ranking)
    choice, chosen = current_choice(opened, ranking), current_shortlist(opened, ranking)
    hits = current_hits(opened)
    with top:
        basis = st.popover(
            "What it looks at", icon=":material/info:", on_change="rerun", key="basis"
        )
        if basis.open:
            with basis:
                show_basis(ranking, analysis)
        _offer_downloads(opened, analysis, chosen, hits)
    if not ranking.is_flat:
        with spread:
            chart(score_distribution(chosen), key="scores")
    if selection.view_filters:
        hidden = selection.scope.n_cases - selection.view.n_cases
        st.caption(
            f"Filters hide {counted(hidden, 'case')} from the list. Scores, ranks and shares "
            "still cover every case in scope."
        )
    if not chosen.size:
        st.info("No case in view fits these choices. Remove a kind of reason or a filter.")
        return
    _sum_up(chosen)
    key = f"ranking page {opened.key} {analysis.method} {choice}"
    show_ranked_list(chosen, hits, key=key)


def _sum_up(chosen: Shortlist) -> None:
    known = chosen.known_findings
    words, offer = st.columns([5, 1], vertical_alignment="center")
    words.markdown(f"**Your list:** {plain(' '.join([f'{chosen}.', *chosen.notes, known]))}")
    if known and offer.button("Learn from labels", icon=":material/school:", width="stretch"):
        st.session_state["last models tab"] = "Learn from labels"
        go_to("models")


def _offer_downloads(
    opened: Opened, analysis: Analysis, chosen: Shortlist, hits: Hits | None
) -> None:
    ranking = chosen.ranking
    inputs = (opened.stored.id, analysis, hits and hits.rules)
    with st.popover("Download", icon=":material/download:"):
        download_csv(
            "This list",
            lambda: with_rules(chosen.table(), hits, chosen.cases),
            "list.csv",
            inputs=(*inputs, opened.key, current_choice(opened, ranking)),
        )
        download_csv(
            "Ranking, with reasons",
            lambda: with_rules(ranking.table(), hits, ranking.order),
            "ranking.csv",
            inputs=inputs,
        )
        download_csv("Log, with scores", ranking.scored_events, "scored-log.csv", inputs=inputs)
