"""Variants: the rare routes through the process, and how each differs from a common one."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.drawing.coverage import coverage_curve
from core.formatting import percent
from core.mining.variant_analysis import DEFAULT_COMMON_SHARE
from core.workspace.marked_lists import deviation_list, mark_list, variant_list
from core.workspace.marks import Marks
from core.workspace.store import Workspace
from pages.widgets.chart import chart
from pages.widgets.download import download_csv
from pages.widgets.filters.bar import require_view
from pages.widgets.filters.state import Opened
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.look import title_row
from pages.widgets.ranking_basis import note_varying_amounts
from pages.widgets.variants.deviations import show_deviations
from pages.widgets.variants.headline import explained, show_headline
from pages.widgets.variants.marks import accept_common_button, show_marks
from pages.widgets.variants.review import Review, show_saving_problem
from pages.widgets.variants.variants import show_variants
from pages.widgets.work import awaited

_SHARES = (0.001, 0.005, 0.01, 0.02, 0.05, 0.1)
_LISTS = {"Deviations": deviation_list, "Variants": variant_list, "Marks": mark_list}


def show() -> None:
    top = title_row("Variants")
    opened = require_view(top)
    share = top.popover("What counts as common", icon=":material/tune:").select_slider(
        "A variant is common from this share of the cases",
        _SHARES,
        DEFAULT_COMMON_SHARE,
        format_func=percent,
        key="common share",
        persist_state="session",
        width=360,
    )
    scope, view = opened.selection.scope, opened.selection.view_filters
    analysis = awaited("Comparing the variants", explained, scope, share, view)
    store = Marks(Workspace.default(), opened.stored)
    review = Review(analysis, store, store.all(), opened.stored.log, key=f"{opened.key} {share}")
    with top.popover("Download", icon=":material/download:"):
        for name, make in _LISTS.items():
            table = partial(make, analysis, review.marks)
            download_csv(name, table, f"{name.lower()}.csv", inputs=(review.key, review.marks))

    show_saving_problem()
    about, curve = st.columns([3, 2], gap="large")
    with about:
        show_headline(analysis)
        with st.container(horizontal=True, vertical_alignment="center"):
            accept_common_button(review)
            st.caption("Click a row. Its steps and cases appear under the list.")
    with curve:
        chart(coverage_curve(analysis.coverage, analysis.n_common), key="coverage")

    tabs: dict[str, Callable[[Review], None]] = {
        "Deviations": show_deviations,
        "Variants": show_variants,
        "Marks": show_marks,
        "Conformance": partial(_show_conformance, opened),
    }
    show_open_tab(tabs, review, key="variants tab")
    note_varying_amounts(opened.log)


def _show_conformance(opened: Opened, review: Review) -> None:
    from pages.widgets.conformance.view import show_conformance  # slow to import

    show_conformance(opened, review.store.accepted_variants())
