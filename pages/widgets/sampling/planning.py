"""The plan of a new sample."""

import streamlit as st

from core.audit.sampling.plan import LARGEST_SEED, METHOD_NAMES, SamplePlan
from core.audit.sampling.selection import draw_sample
from core.formatting import counted
from core.workspace.samples import Samples
from pages.widgets.access import may_change
from pages.widgets.audit_tests.parts import choose_currency
from pages.widgets.filters.state import Opened
from pages.widgets.review.reviewer import current_reviewer

_PURPOSES = (
    "Are the amounts overstated? Larger cases are more likely to be drawn.",
    "How often does a control fail? Every case is as likely to be drawn.",
)


def show_planning(opened: Opened, samples: Samples, *, choice: str) -> None:
    scope = opened.selection.scope
    method = st.radio(
        "Method",
        METHOD_NAMES,
        index=0 if scope.has_amounts else 1,
        format_func=METHOD_NAMES.__getitem__,
        captions=_PURPOSES,
        horizontal=True,
    )
    of = "the population's amount" if method == "monetary" else "the cases"
    with st.container(horizontal=True):
        risk = _share("Risk, %", 5.0, "The chance of wrongly accepting. 5% is 95% confidence.")
        tolerable = _share("Tolerable error, %", 5.0, f"The most you would accept, of {of}.")
        expected = _share("Expected error, %", 0.0, "At 0, a single error fails the sample.")
        seed = st.number_input(
            "Seed", 0, LARGEST_SEED, 0, width=150, help="The same seed draws the same cases."
        )
        currency = choose_currency(
            scope, key=f"plan {opened.key} {method}", or_all=method != "monetary"
        )
    plan = SamplePlan(
        method=method,
        risk=risk,
        tolerable=tolerable,
        expected=expected,
        seed=seed,
        currency=currency,
        key_items=samples.key_items(),
    )
    in_scope = int(scope.case_ids.is_in(plan.key_items).sum())
    key_items = (
        f"The review's key items ({in_scope:,}) are examined in full, on top of that."
        if in_scope
        else "No case is a key item yet. Review first: key items are then examined in full."
    )
    units = counted(plan.size, "monetary unit" if method == "monetary" else "case")
    st.markdown(f"**Sample size: {units}**, from {counted(scope.n_cases, 'case')}. {key_items}")
    if opened.selection.view_filters:
        st.info("A sample ignores filters that only hide cases. To use them, make them the scope.")
    if st.button("Draw the sample", type="primary", disabled=not may_change()):
        with st.spinner("Drawing"):
            entry = samples.add(
                draw_sample(scope, plan),
                scope=opened.selection.scope_filters,
                drawn_by=current_reviewer(),
            )
        st.session_state[f"drawn {choice}"] = entry.id
        st.rerun()
    st.caption("Drawing freezes the population. Every sample that is drawn stays on record.")


def _share(label: str, default: float, help: str) -> float:
    given = st.number_input(label, 0.0, 99.0, default, 0.5, format="%g", width=170, help=help)
    return round(given / 100, 10)
