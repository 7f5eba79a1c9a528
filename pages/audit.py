"""Audit: rules, the classic tests on amounts, and samples."""

from pages.widgets.filters.bar import require_view
from pages.widgets.filters.state import Opened
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.look import title_row


def show() -> None:
    tabs = {"Rules": _rules, "Audit tests": _audit_tests, "Sampling": _sampling}
    show_open_tab(tabs, require_view(title_row("Audit")), key="audit tab")


def _rules(opened: Opened) -> None:
    from pages.widgets.rules.view import show_rules

    show_rules(opened)


def _audit_tests(opened: Opened) -> None:
    from pages.widgets.audit_tests.view import show_audit_tests

    show_audit_tests(opened)


def _sampling(opened: Opened) -> None:
    from pages.widgets.sampling.view import show_sampling

    show_sampling(opened)
