"""Audit: rules, the classic tests on amounts, and samples."""

import streamlit as st

from pages.widgets.filters.bar import require_view
from pages.widgets.filters.state import Opened
from pages.widgets.lazy_tabs import show_open_tab


def show() -> None:
    st.title("Audit", anchor=False)
    tabs = {"Rules": _rules, "Audit tests": _audit_tests, "Sampling": _sampling}
    show_open_tab(tabs, require_view(), key="audit tab")


def _rules(opened: Opened) -> None:
    from pages.widgets.rules.view import show_rules

    show_rules(opened)


def _audit_tests(opened: Opened) -> None:
    from pages.widgets.audit_tests.view import show_audit_tests

    show_audit_tests(opened)


def _sampling(opened: Opened) -> None:
    from pages.widgets.sampling.view import show_sampling

    show_sampling(opened)
