"""Choosing the two groups. A choice that gives none yet raises InputError with the next step."""

from collections.abc import Callable
from datetime import date

import numpy as np
import streamlit as st

from core.comparison.comparison import Comparison
from core.comparison.groups import (
    Groups,
    group_at,
    group_where,
    halves,
    label_groups,
    view_and_rest,
)
from core.conditions.filtering import Filters
from core.conditions.timing import Period
from core.errors import InputError
from core.formatting import shortened
from pages.widgets.filters.form import condition_form
from pages.widgets.filters.state import Opened
from pages.widgets.ranking import current_ranking
from pages.widgets.text import plain, plain_message
from pages.widgets.work import dialog

_USUAL_TOP = 100
_VIEW = "Filtered cases and the rest"


def choose_comparison(opened: Opened) -> Comparison:
    """The view comes first where it hides cases, then the label, then the ranking."""
    selection = opened.selection
    log, split = view_and_rest(selection.scope, selection.view_filters)
    ways: dict[str, Callable[[Opened], Groups]] = {}
    if split[1].size:
        ways[_VIEW] = lambda _: split
    if _has_both_labels(opened):
        yes, no = label_groups(opened.log)
        ways[f"{yes.name} and {no.name.lower()}"] = lambda _: (yes, no)
    ways["Top-ranked and the rest"] = _top_ranked
    if opened.log.has_times:
        ways["Two periods"] = _periods
    ways["Two filters"] = _filters
    with st.container(horizontal=True, vertical_alignment="bottom"):
        way = st.segmented_control(
            "Groups",
            list(ways),
            default=next(iter(ways)),
            required=True,
            key=f"compare way {opened.key}",
            persist_state="session",
            label_visibility="collapsed",
        )
        return Comparison(log if way == _VIEW else opened.log, ways[way](opened))


def _has_both_labels(opened: Opened) -> bool:
    if opened.log.roles.label is None:
        return False
    try:
        return all(group.size for group in label_groups(opened.log))
    except InputError as error:
        st.warning(plain_message(error))
        return False


def _top_ranked(opened: Opened) -> Groups:
    """Ranks are those of the scope, as on the Ranking page. A view only hides some of the top."""
    in_scope = opened.selection.scope.n_cases
    top = st.number_input(
        "Top-ranked cases",
        min_value=1,
        max_value=in_scope - 1,
        value=max(min(_USUAL_TOP, in_scope // 10), 1),
        step=10,
        width=150,
        key=f"compare top {opened.stored.id} {in_scope}",
        persist_state="session",
    )
    ranking = current_ranking(opened)
    if ranking.is_flat:
        raise InputError("Every case has the same score, so none is on top. Choose other groups.")
    st.caption(
        "As on the Ranking page. The differences show what the ranking responds to.",
        width="content",
    )
    cases = np.flatnonzero(ranking.ranks[opened.selection.viewed.cases] <= top)
    group = group_at(opened.log, cases, f"Top {top:,}")
    return group, group.the_rest()


def _periods(opened: Opened) -> Groups:
    usual = halves(opened.log)
    if usual is None:
        raise InputError("All cases start on the same day. Choose other groups.")
    groups = []
    for side, period in zip(("First", "Second"), usual, strict=True):
        days = st.date_input(
            f"{side} group: cases that start",
            (period.start, period.end),
            min_value=date.min,
            max_value=date.max,
            format="YYYY-MM-DD",
            width=230,
            key=f"compare period {side} {opened.key}",
            persist_state="session",
        )
        if len(days) == 2:
            groups.append(group_where(opened.log, [Period(*days)]))
    if len(groups) < 2:
        raise InputError("Choose a first and a last day for each period.")
    return groups[0], groups[1]


def _filters(opened: Opened) -> Groups:
    first, second = (_group_filters(opened, side) for side in ("First", "Second"))
    if not first:
        raise InputError(
            "Add a filter to the first group. Without its own, the second group is the rest."
        )
    group = group_where(opened.log, first)
    return group, group_where(opened.log, second) if second else group.the_rest()


def _group_filters(opened: Opened, side: str) -> Filters:
    key = f"compare filters {side} {opened.stored.id}"
    filters: Filters = st.session_state.get(key, ())
    if st.button(f"{side} group", icon=":material/add:", help="Add a filter to this group"):
        _add_filter(opened, key)
    for place, condition in enumerate(filters):
        st.button(
            plain(shortened(str(condition), 140)),
            key=f"{key} {place}",
            icon=":material/close:",
            icon_position="right",
            type="tertiary",
            on_click=st.session_state.__setitem__,
            args=(key, filters[:place] + filters[place + 1 :]),
        )
    return filters


@dialog("Which cases are in this group?", width="medium")
def _add_filter(opened: Opened, key: str) -> None:
    condition = condition_form(opened.log, key="group")
    if condition is None:
        return
    filters = (*st.session_state.get(key, ()), condition)
    try:
        size = group_where(opened.log, filters).size
    except InputError as error:
        st.warning(plain_message(error))
        return
    st.info(plain(f"{condition}. The group then has {size:,} of {opened.log.n_cases:,} cases."))
    if st.button("Add", type="primary"):
        st.session_state[key] = filters
        st.rerun()
