"""The audit tests, one at a time."""

import streamlit as st

from pages.widgets.audit_tests.amounts import show_round_amounts, show_strata
from pages.widgets.audit_tests.benford import show_benford
from pages.widgets.audit_tests.duplicates import show_duplicates
from pages.widgets.audit_tests.gaps import show_gaps
from pages.widgets.audit_tests.parts import refusals_explained
from pages.widgets.filters.state import Opened

_TESTS = {
    "Benford's law": show_benford,
    "Duplicates": show_duplicates,
    "Round amounts": show_round_amounts,
    "Gaps in numbers": show_gaps,
    "Strata": show_strata,
}


def show_audit_tests(opened: Opened) -> None:
    test = st.pills(
        "Test",
        _TESTS,
        default=next(iter(_TESTS)),
        required=True,
        key="audit test",
        persist_state="session",
        label_visibility="collapsed",
    )
    with refusals_explained():
        _TESTS[test](opened)
