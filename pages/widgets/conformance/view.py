"""Conformance: how the cases follow a model, or the variants that were accepted."""

import streamlit as st

from core.errors import InputError
from core.formatting import counted
from core.mining.conformance.checking import check_named
from core.mining.conformance.model import ProcessModel, Trace, model_of_variants
from pages.widgets.conformance.export import offer_export
from pages.widgets.conformance.reference import uploaded_model
from pages.widgets.conformance.results import show_results
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain_message
from pages.widgets.work import awaited

_FIRST_SECONDS = 20
_MORE_SECONDS = 120
_MODEL, _VARIANTS = "A model file", "Accepted variants"


def show_conformance(opened: Opened, approved: tuple[Trace, ...]) -> None:
    """`approved` holds the variants that the user has marked as accepted."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        against = st.segmented_control(
            "Check the cases against",
            (_MODEL, _VARIANTS),
            default=_MODEL,
            required=True,
            key="conformance against",
            persist_state="session",
            width="content",
        )
        st.space("stretch")
        offer_export(opened)
    try:
        if model := uploaded_model(opened) if against == _MODEL else _accepted(approved):
            _check(opened, model)
    except InputError as error:
        st.error(plain_message(error))


def _accepted(approved: tuple[Trace, ...]) -> ProcessModel | None:
    if not approved:
        st.info("No variant is accepted yet. Mark some as accepted on this page, then come back.")
        return None
    st.caption(
        f"Each case is set against the nearest of {counted(len(approved), 'accepted variant')}."
    )
    return model_of_variants(approved)


def _check(opened: Opened, model: ProcessModel) -> None:
    key = f"conformance {opened.key} {hash(model)}"
    rounds = st.session_state.get(f"{key} rounds", 0)
    # Results are remembered by their limit, so each further round needs one of its own.
    seconds = _MORE_SECONDS + rounds / 1000 if rounds else _FIRST_SECONDS
    result = awaited("Checking the cases", check_named, opened.log, model, time_limit=seconds)
    for gap in result.gaps:
        st.warning(f"{gap} They count neither as fitting nor as deviating.")
    if result.n_out_of_time:
        st.button(
            "Check for 2 more minutes",
            on_click=st.session_state.update,
            args=({f"{key} rounds": rounds + 1},),
        )
    show_results(result, key=f"{key} {result.n_out_of_time}")
