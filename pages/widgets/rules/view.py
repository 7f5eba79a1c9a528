"""The Rules tab: the log's rules, and the hits of the one that is selected."""

import numpy as np
import polars as pl
import streamlit as st

from core.audit.rules.hits import Hits
from core.audit.rules.rule import Rule
from core.formatting import one_line, shortened
from pages.widgets.access import may_change
from pages.widgets.case_list import case_facts, open_on_click
from pages.widgets.download import download_csv
from pages.widgets.filters.state import Opened, add_filters
from pages.widgets.paging import page_of
from pages.widgets.rules.editor import open_editor
from pages.widgets.rules.sources import offer_suggestions, open_templates, open_text
from pages.widgets.rules.state import add_rules, current_hits, current_rules, set_rules
from pages.widgets.rules.summary import choose_rule
from pages.widgets.text import plain

_PAGE_SIZE = 10
_COLUMNS = {
    "case_id": st.column_config.TextColumn("Case"),
    "amount": st.column_config.TextColumn("Amount", alignment="right"),
    "label": st.column_config.TextColumn("Label", width=70),
    "evidence": st.column_config.TextColumn("Evidence", width=760),
}


def show_rules(opened: Opened) -> None:
    rules, is_locked = current_rules(opened), not may_change()
    buttons = st.container(horizontal=True)
    with buttons:
        if st.button("New rule", icon=":material/add:", disabled=is_locked):
            open_editor(opened)
        if st.button(
            "Start from a template",
            type="secondary" if rules else "primary",
            icon=":material/library_books:",
            disabled=is_locked,
        ):
            open_templates(opened)
        wants_suggestions = st.button(
            "Suggest rules", icon=":material/lightbulb:", disabled=is_locked
        )
        if st.button("As text", icon=":material/code:", help="Edit, load or download a rule file."):
            open_text(opened)
        if removed := st.session_state.get(_undo_key(opened)):
            st.button("Undo the removal", type="tertiary", on_click=_undo, args=(opened, removed))
    with st.container():
        offer_suggestions(opened, is_asked=wants_suggestions)
    if not rules:
        st.info(
            "This log has no rules yet. A rule names something that should not happen, such as "
            "one person creating and approving an order. Start from a template, or write your own."
        )
    elif hits := current_hits(opened):
        with buttons:
            inputs = (opened.stored.id, opened.selection.scope_filters, rules)
            download_csv("All hits", hits.table, "hits.csv", inputs=inputs)
        _show_hits(opened, hits, choose_rule(opened, hits))


def _show_hits(opened: Opened, hits: Hits, place: int) -> None:
    rule, marks = hits.rules[place], hits.marks[place]
    cases, key = np.flatnonzero(marks & opened.selection.in_view), f"hits {opened.key} {hash(rule)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        about = plain(shortened(str(rule.condition), 400))
        st.markdown(f"**{plain(shortened(rule.name, 200))}**  \n:gray[{about}]", width="stretch")
        if st.button("Edit", icon=":material/edit:", disabled=not may_change()):
            open_editor(opened, rule)
        st.button(
            "Remove",
            icon=":material/delete:",
            on_click=_remove,
            args=(opened, rule),
            disabled=not may_change(),
        )
        # On a log that other filters have cut, the condition could pick other cases than these.
        is_filtered = bool(opened.selection.view_filters) or opened.log.fixed_amounts is not None
        st.button(
            "Filter to these cases",
            icon=":material/filter_alt:",
            disabled=is_filtered or not len(cases),
            on_click=add_filters,
            args=(rule.condition,),
        )
    if not len(cases):
        st.info("Filters hide all of its hits." if marks.any() else "No case hits this rule.")
        return
    table_place = st.container()
    page = page_of(len(cases), _PAGE_SIZE, noun="hit", key=key)
    table = Hits(hits.log, (rule,), marks[None]).table(cases[page])
    with table_place:
        evidence = pl.Series("evidence", map(one_line, table["evidence"]), pl.String)
        table = table.with_columns(evidence, *case_facts(hits.log, cases[page]))
        open_on_click(table, _COLUMNS, key=f"{key} from {page.start}", row_height=54)


def _undo_key(opened: Opened) -> str:
    return f"removed rule {opened.stored.id}"


def _remove(opened: Opened, rule: Rule) -> None:
    set_rules(opened, (one for one in current_rules(opened) if one != rule))
    st.session_state[_undo_key(opened)] = rule


def _undo(opened: Opened, rule: Rule) -> None:
    add_rules(opened, [rule])
    del st.session_state[_undo_key(opened)]
