"""Association rules, each with the cases behind it."""

import streamlit as st

from core.formatting import percent
from core.scoring.segments.rules import CONFIDENCE, SUPPORT, association_rules
from pages.widgets.case_list import show_cases
from pages.widgets.download import download_csv
from pages.widgets.picked_row import TWO_LINES, picked_row
from pages.widgets.segments.browse import findings_among
from pages.widgets.segments.choose import Shown
from pages.widgets.text import plain
from pages.widgets.work import awaited

_FINDINGS, _STRONG = "What goes with findings", "Rules that few cases break"
_HOW_TO_READ = (
    "Found and counted on the training cases: confidence is the share of such cases that are "
    "findings. The test cases check it."
)
_COLUMNS = {
    "if": st.column_config.TextColumn("If", width=430),
    "then": st.column_config.TextColumn("Then", width=300),
    "breaks": st.column_config.NumberColumn("Broken by", format="localized", width=80),
    "support": st.column_config.NumberColumn(
        "Support", format="percent", width=75, help="The share of cases for which both sides hold."
    ),
    "confidence": st.column_config.NumberColumn(
        "Confidence", format="percent", width=90, help="How often “then” holds where “if” does."
    ),
    "lift": st.column_config.NumberColumn(
        "Lift", format="%.1f×", width=60, help="How many times more often than among all cases."
    ),
    "test": st.column_config.TextColumn(
        "Test", width=85, help="Findings among cases that played no part in finding the rule."
    ),
}


def show_rules(shown: Shown) -> None:
    log, opened = shown.log, shown.opened
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = st.segmented_control(
            "Rules",
            [_FINDINGS, _STRONG],
            default=_FINDINGS if log.roles.label else _STRONG,
            required=True,
            label_visibility="collapsed",
            key=f"rule kind {opened.stored.id}",
            persist_state="session",
        )
        is_strong = kind == _STRONG
        with st.popover("Limits", icon=":material/tune:", disabled=not is_strong):
            support = _kept_percent("Least support, %", 0.0, 100.0, SUPPORT)
            confidence = _kept_percent("Least confidence, %", 50.0, 99.9, CONFIDENCE)
    rules = awaited(
        "Looking for rules",
        association_rules,
        log,
        support=support / 100,
        confidence=confidence / 100,
    )
    table = rules.strong_table if is_strong else rules.findings_table
    if table.is_empty():
        st.info(
            "No rule within these limits has an exception. Lower the limits to see weaker ones."
            if is_strong
            else "No combination goes clearly with findings. Label more cases."
            if log.roles.label
            else "That takes known findings. Name the column that marks them on the Load page."
        )
        return
    counted_on = rules.notices if is_strong else [_HOW_TO_READ]
    st.caption(plain(" ".join([*counted_on, "Click a rule to see its cases."])))
    key = f"rules {opened.key} {kind} {support} {confidence}"
    listed = table if is_strong else table.drop("then").with_columns(findings_among(table, "test"))
    wide = {} if is_strong else {"if": st.column_config.TextColumn("If", width=740)}
    row = picked_row(listed, _COLUMNS | wide, key=key, rows=4, row_height=TWO_LINES)
    rule = table.row(row, named=True)
    cases = rules.positions((rules.broken if is_strong else rules.covered)[row])
    cases = cases[opened.selection.in_view[cases]]
    sure = f"{percent(rule['confidence'])} of {rule['cases']:,}"
    outcome = (
        f"**Then:** {plain(rule['then'])}, in {plain(sure)} cases. The exceptions"
        if is_strong
        else f"**Then:** {plain(sure)} training cases are findings. All such cases"
    )
    within = " within the filters" * bool(opened.selection.view_filters)
    st.markdown(f"**If:** {plain(rule['if'])}.  \n{outcome}{within}: {len(cases):,}.")
    if len(cases):
        show_cases(log, cases, key=f"{key} {row}")
    download_csv("These rules", lambda: table, "rules.csv", inputs=key)


def _kept_percent(label: str, least: float, most: float, usual: float) -> float:
    return st.number_input(label, least, most, usual * 100, 0.5, key=label, persist_state="session")
