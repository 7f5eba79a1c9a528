"""Picking detectors, and one of them for the ranking."""

from dataclasses import replace

import streamlit as st

from core.analysis import Analysis
from core.formatting import listed
from core.log import EventLog
from core.progress import Progress, unwatched
from core.scoring.agreement import DEFAULT_TOP, compare_rankings
from core.scoring.methods import DEFAULT_METHOD, DETECTORS, METHODS
from core.scoring.ranking import Ranking
from pages.widgets.filters.state import Opened
from pages.widgets.fit_on import choose_fit_on
from pages.widgets.models.agreement import show_favourites, show_hit_rates, show_pairs
from pages.widgets.navigation import go_to
from pages.widgets.ranking import (
    current_analysis,
    fresh_analysis,
    ranked,
    suitable_methods,
    use_method,
)
from pages.widgets.text import plain_message
from pages.widgets.work import awaited

_QUICK = (DEFAULT_METHOD, "isolation-forest", "ecod")


def show_detectors(opened: Opened) -> None:
    analysis = fresh_analysis(opened)
    st.write(
        "Each detector has its own idea of unusual. A case that several put near the top does "
        "not owe its place to one method. Casetrail reads each case step by step; the others "
        "share one set of counts and totals, so they tend to agree with each other."
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        picked = st.pills(
            "Detectors",
            [name for name in suitable_methods(opened.stored.log) if name in DETECTORS],
            selection_mode="multi",
            default=_QUICK,
            format_func=lambda name: METHODS[name].title,
            key="detectors",
            persist_state="session",
        )
        top = st.number_input(
            "Compare their top",
            min_value=1,
            max_value=10_000,
            value=DEFAULT_TOP,
            step=10,
            width=150,
            key="detectors top",
            persist_state="session",
        )
    choose_fit_on(opened)
    if not picked:
        st.info("Pick two or more detectors above to see how far they agree.")
        return

    methods = tuple(name for name in DETECTORS if name in picked)
    rankings = awaited("Running the detectors", _rankings, opened.stored.log, analysis, methods)
    for notice in dict.fromkeys(text for ranking in rankings for text in ranking.notices):
        st.caption(plain_message(notice))
    # With every case in the top, all detectors would seem to agree.
    top = min(top, max(opened.log.n_cases // 2, 1))
    agreement = compare_rankings(rankings, top=top, among=opened.selection.in_view)
    flat = [r.method for r, cases in zip(rankings, agreement.tops, strict=True) if not len(cases)]
    if flat:
        st.info(
            f"These cases all get one score from {listed(METHODS[name].title for name in flat)}, "
            "so there is no top to compare. Show more cases, or load a log with more about each."
        )
    if agreement.top:
        if len(rankings) > 1:
            show_pairs(agreement)
        else:
            st.info("Pick another detector above to see how far the two agree.")
        key = f"{opened.key} {st.query_params.get('fit')} {agreement.methods} {top}"
        show_favourites(agreement, key=key)
        if opened.log.roles.label:
            show_hit_rates(agreement)
    _offer_for_ranking(agreement.methods, "" if current_analysis(opened).model else analysis.method)


def _rankings(
    log: EventLog, analysis: Analysis, methods: tuple[str, ...], *, progress: Progress = unwatched
) -> list[Ranking]:
    rankings: list[Ranking] = []

    def of_all(done: float, doing: str) -> None:
        title = METHODS[methods[len(rankings)]].title
        progress((len(rankings) + done) / len(methods), f"{title}: {doing}")

    for method in methods:
        of_all(0, "Starting")
        rankings.append(ranked(replace(analysis, method=method), log, progress=of_all))
    return rankings


def _offer_for_ranking(methods: list[str], in_use: str) -> None:
    st.subheader("Use one for the ranking", anchor=False)
    for name in methods:
        title, about, action = st.columns([2, 7, 2], vertical_alignment="center")
        title.markdown(f"**{METHODS[name].title}**")
        about.caption(METHODS[name].about)
        label = "In use" if name == in_use else "Rank with this"
        if action.button(label, key=f"use {name}", disabled=name == in_use, width="stretch"):
            use_method(name)
            go_to("ranking")
