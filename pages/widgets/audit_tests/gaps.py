"""Gaps in number sequences."""

import streamlit as st
from streamlit.column_config import NumberColumn, TextColumn

from core.audit.analytics.fields import field_names, reference_field
from core.audit.analytics.gaps import sequence_gaps
from core.formatting import shortened
from pages.widgets.audit_tests.parts import show_groups
from pages.widgets.filters.state import Opened
from pages.widgets.work import awaited

_COLUMNS = {
    "first_missing": TextColumn("First missing"),
    "last_missing": TextColumn("Last missing"),
    "missing": NumberColumn("Numbers", format="localized"),
}


def show_gaps(opened: Opened) -> None:
    log, log_id = opened.selection.whole, opened.stored.id
    fields = field_names(log)
    options = [""] * bool(log.roles.case) + fields  # row numbers are no sequence to test
    if not options:
        st.info("This test needs a column of numbers, such as invoice numbers. The log has none.")
        return
    guess = reference_field(log)
    with st.container(horizontal=True):
        column = st.selectbox(
            "Numbers in",
            options,
            index=options.index(guess) if guess else 0,
            format_func=lambda name: name or "The case id",
            key=f"gaps column {log_id}",
            persist_state="session",
            width=260,
        )
        within = st.selectbox(
            "A sequence for each",
            fields,
            index=None,
            placeholder="One for the whole log",
            key=f"gaps within {log_id}",
            persist_state="session",
            width=260,
        )
    if opened.log is not log:
        st.caption("This test reads the whole log, since a filter would make gaps of its own.")
    gaps = awaited("Following the numbers", sequence_gaps, log, column or None, within=within)
    show_groups(
        log,
        gaps,
        {"within": TextColumn(within)} | _COLUMNS if within else _COLUMNS,
        key=f"gaps {log_id} {column!r} {within!r}",
        title=lambda row: f"The cases around {shortened(row['first_missing'])}",
    )
