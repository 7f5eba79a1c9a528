"""A form for one rule, which shows its hits as it is filled in."""

import numpy as np
import streamlit as st

from core.audit.rules.rule import Rule
from core.conditions.condition import Condition
from core.conditions.logic import And, Or
from core.errors import InputError
from core.formatting import counted, percent, shortened
from pages.widgets.filters.state import Opened
from pages.widgets.rules.inputs import condition_inputs
from pages.widgets.rules.state import current_rules, hits_of, selection_key, set_rules
from pages.widgets.text import plain, plain_message
from pages.widgets.work import dialog

_PREVIEWED = 3


def open_editor(opened: Opened, saved: Rule | None = None) -> None:
    st.session_state["rule form"] = st.session_state.get("rule form", 0) + 1  # fresh inputs
    _edit(opened, saved, f"rule form {st.session_state['rule form']}")


@dialog("Rule", width="large")
def _edit(opened: Opened, saved: Rule | None, key: str) -> None:
    form, preview = st.columns([3, 2], gap="medium")
    with form:
        condition = _condition(opened, saved.condition if saved else None, key)
    with preview:
        name = st.text_input(
            "Name",
            saved.name if saved else "",
            placeholder=shortened(str(condition)) if condition else None,
            key=f"{key} name",
        )
        if condition is None:
            st.info("Fill in the rule, and its hits show here.")
            return
        rule = Rule(name.strip() or str(condition), condition)
        try:
            _preview(opened, condition)
            if st.button("Save the rule", type="primary"):
                rules = current_rules(opened)
                replaced = tuple(rule if one == saved else one for one in rules)
                set_rules(opened, replaced if saved in rules else (*rules, rule))
                st.session_state[selection_key(opened)] = rule.name
                st.rerun()
        except InputError as error:
            st.error(plain_message(error))


def _condition(opened: Opened, saved: Condition | None, key: str) -> Condition | None:
    is_joined = isinstance(saved, And | Or) and not saved.exclude
    given = saved.conditions if isinstance(saved, And | Or) and is_joined else (saved,)
    places = st.session_state.setdefault(f"{key} parts", list(range(len(given))))
    joiner = "and"
    if len(places) > 1:
        titles = {"and": "all of these", "or": "any of these"}
        joiner = st.radio(
            "A hit meets",
            titles,
            index=int(is_joined and isinstance(saved, Or)),
            format_func=titles.__getitem__,
            horizontal=True,
            key=f"{key} joiner",
        )
    parts = []
    for place in places:
        with st.container(border=True):
            parts.append(_part(opened, dict(enumerate(given)).get(place), f"{key} {place}"))
            if len(places) > 1:
                gone = f"{key} remove {place}"
                st.button("Remove", type="tertiary", key=gone, on_click=places.remove, args=[place])
    new = max(len(given), max(places) + 1)
    st.button("Add a condition", icon=":material/add:", on_click=places.append, args=[new])
    whole = tuple(part for part in parts if part)
    if len(whole) < len(parts):
        return None
    return whole[0] if len(whole) == 1 else (And if joiner == "and" else Or)(whole)


def _part(opened: Opened, saved: Condition | None, key: str) -> Condition | None:
    try:
        condition = condition_inputs(opened.selection.whole, saved, key=key)
        if condition:
            condition.check(opened.selection.whole)
    except InputError as error:
        st.warning(plain_message(error))
        return None
    return condition


def _preview(opened: Opened, condition: Condition) -> None:
    hits = hits_of(opened, (Rule("Preview", condition),))
    cases = np.flatnonzero(hits.marks[0])
    share = percent(len(cases) / hits.log.n_cases)
    st.markdown(f"**{counted(len(cases), 'hit')}**: {share} of the cases in scope.")
    st.caption(plain(f"{condition}."))
    for _, case_id, evidence in hits.table(cases[:_PREVIEWED]).iter_rows():
        st.markdown(f"**{plain(shortened(case_id))}**: {plain(shortened(evidence, 300))}")
