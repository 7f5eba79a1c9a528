"""The deviations that rare variants share, each with its cases."""

import numpy as np
import streamlit as st

from core.formatting import counted, listed
from pages.widgets.paging import page_of
from pages.widgets.variants.group_list import (
    PAGE_SIZE,
    choose_order,
    figures_in_words,
    heading,
    pick_row,
    without_accepted,
)
from pages.widgets.variants.review import Review, mark_in_words, show_cases_and_mark
from pages.widgets.variants.variants import show_steps


def show_deviations(review: Review) -> None:
    analysis, groups = review.analysis, review.analysis.groups
    if not len(groups):
        st.info(
            "No rare variant deviates from a common one. The Variants tab lists every variant, "
            "and “What counts as common” makes more of them rare."
        )
        _note_ties(review)
        return
    deviations = groups.deviations()
    marks = [review.marks.get(deviation) for deviation in deviations]
    key = f"deviations {review.key}"
    with st.container(horizontal=True, vertical_alignment="center"):
        most = np.arange(len(groups))
        order = choose_order(
            groups.figures, {"Most cases": most, "Fewest cases": most[::-1]}, key=key
        )
        sought = st.text_input(
            "Find", placeholder="Find a step", label_visibility="collapsed", width=150, key=key
        )
        order = order[[sought.casefold() in str(deviations[n]).casefold() for n in order]]
        accepted = [n for n, mark in enumerate(marks) if mark and mark.status == "accepted"]
        order = without_accepted(order, accepted, key=key)
        key = f"{key} {st.session_state[f'order {key}']} {sought}"
        page = page_of(len(order), PAGE_SIZE, noun="deviation", key=f"page {key}")
    if not len(order):
        st.info("No deviation is left in this list. Clear the search, or show the accepted ones.")
        return
    shown = order[page].tolist()
    columns = {
        "Deviation": [str(deviations[n]) for n in shown],
        **figures_in_words(groups.figures[shown]),
        "Mark": [mark_in_words(marks[n]) for n in shown],
    }
    group = shown[pick_row(columns, wide="Deviation", key=f"{key} {page.start}")]

    cases = groups.cases(group)
    heading(f"{deviations[group]}: {counted(len(cases), 'case')}")
    if len(common := analysis.common_with(group)):
        st.caption(
            f"Not counted: {counted(analysis.n_cases[common].sum(), 'case')} with the "
            f"same deviation in common variant {listed(map(str, common + 1), 'or')}."
        )
    example = int(np.bincount(analysis.variants.of_case[cases]).argmax())
    show_steps(analysis, example, lead="Its most frequent route is variant")
    name = str(deviations[group])
    show_cases_and_mark(review, cases, deviations[group], name=name, key=f"deviation {group}")
    st.caption(
        "A deviation counts the cases of rare variants only. A case can have several, so the "
        "rows do not add up."
    )
    _note_ties(review)


def _note_ties(review: Review) -> None:
    if n_tied := review.analysis.n_only_tied:
        st.caption(
            f"Not listed: {counted(n_tied, 'rare case')} whose only difference is the order of "
            "steps with the same time, which proves nothing."
        )
