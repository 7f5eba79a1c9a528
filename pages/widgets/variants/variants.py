"""Every variant, the rarest first, with its steps and its cases."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from core.drawing.variant_steps import steps_as_html
from core.formatting import counted
from core.log import EventLog
from core.memo import per_log
from core.mining.variant_analysis import VariantAnalysis
from core.mining.variant_differences import VariantDifferences
from core.workspace.marked_lists import variant_marks
from pages.widgets.paging import page_of
from pages.widgets.variants.group_list import (
    choose_order,
    figures_in_words,
    heading,
    pick_row,
    without_accepted,
)
from pages.widgets.variants.review import Review, mark_in_words, show_cases_and_mark
from pages.widgets.work import awaited

_PAGE_SIZE = 5  # its rows are tall, and the open variant should stay in sight


def show_variants(review: Review) -> None:
    analysis, key = review.analysis, f"variants {review.key}"
    marks = variant_marks(analysis, review.marks)
    with st.container(horizontal=True, vertical_alignment="center"):
        most = np.argsort(-analysis.n_cases, kind="stable")
        by_cases = {"Rarest first": analysis.rare_first, "Most cases": most}
        order = choose_order(analysis.figures, by_cases, key=key)
        order = order[analysis.n_cases[order] > 0]
        accepted = [variant for variant, mark in marks.items() if mark.status == "accepted"]
        order = without_accepted(order, accepted, key=key)
        key = f"{key} {st.session_state[f'order {key}']}"
        page = page_of(len(order), _PAGE_SIZE, noun="variant", key=f"page {key}")
    if not len(order):
        st.info("Every variant is accepted. Turn off “Hide accepted” to see them.")
        return
    shown = order[page]
    differences = analysis.differences(shown, most=2)
    columns: dict[str, Sequence[object]] = {
        "Variant": (shown + 1).tolist(),
        "Difference": differences,
        **figures_in_words(analysis.figures[shown]),
        "Mark": [mark_in_words(marks.get(variant)) for variant in shown.tolist()],
    }
    row = pick_row(columns, wide="Difference", key=f"{key} {page.start}")
    variant = int(shown[row])

    heading(f"Variant {variant + 1} {analysis.differences(np.array([variant]))[0]}")
    show_steps(analysis, variant, lead="Variant")
    cases, route = analysis.cases(variant), analysis.route(variant)
    show_cases_and_mark(
        review, cases, route, name=f"Variant {variant + 1}", key=f"variant {variant}"
    )


def show_steps(analysis: VariantAnalysis, variant: int, *, lead: str) -> None:
    words, reference = f"{lead} {_named(analysis, variant)}", int(analysis.reference_of[variant])
    if reference >= 0:
        words += f", drawn against variant {_named(analysis, reference)}"
    st.caption(f"{words}.")
    st.html(awaited("Drawing the steps", _steps_html, analysis.log, analysis.compared, variant))


@per_log
def _steps_html(log: EventLog, compared: VariantDifferences, variant: int) -> str:
    return steps_as_html(compared.steps(variant))


def _named(analysis: VariantAnalysis, variant: int) -> str:
    role = "typical, " if variant in analysis.references else ""
    role = "common, " if variant < analysis.n_common else role
    cases = counted(analysis.variants.n_cases[variant], "case")
    return f"{variant + 1} ({role}{cases}{'' if analysis.shown.all() else ' in all'})"
