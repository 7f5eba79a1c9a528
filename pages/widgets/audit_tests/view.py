"""The audit tests, one at a time."""

import streamlit as st

from pages.widgets.audit_tests.amounts import show_round_amounts, show_strata
from pages.widgets.audit_tests.benford import show_benford
from pages.widgets.audit_tests.duplicates import show_duplicates
from pages.widgets.audit_tests.gaps import show_gaps
from pages.widgets.audit_tests.parts import refusals_explained
from pages.widgets.filters.state import Opened

_TESTS = {
    "Benford's law": (show_benford, "Do the amounts begin with the digits that natural ones do?"),
    "Duplicates": (show_duplicates, "Was anything recorded or paid twice?"),
    "Round amounts": (show_round_amounts, "Were amounts estimated or made up?"),
    "Gaps in numbers": (show_gaps, "Is a document missing from its sequence?"),
    "Strata": (show_strata, "Which sizes of case hold the money?"),
}


def show_audit_tests(opened: Opened) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    test = row.pills(
        "Test",
        _TESTS,
        default=next(iter(_TESTS)),
        required=True,
        key="audit test",
        persist_state="session",
        label_visibility="collapsed",
    )
    show_test, question = _TESTS[test]
    row.caption(question)
    with refusals_explained():
        show_test(opened)
