"""The cases that methods learn from, as the address names them."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.conditions.filtering import Filters, apply_filters
from core.errors import InputError
from core.scoring.fitted_part import cases_to_fit_on
from core.workspace.filter_sets import store_filters, stored_filters
from core.workspace.store import Workspace
from pages.widgets.filters.chips import show_chips
from pages.widgets.filters.form import condition_form
from pages.widgets.filters.state import Opened
from pages.widgets.navigation import set_address
from pages.widgets.text import plain, plain_message
from pages.widgets.work import dialog


def current_fit_on(opened: Opened) -> Filters:
    """No filters means every case in scope."""
    try:
        filters = stored_filters(Workspace.default(), opened.stored.id, st.query_params.get("fit"))
        cases_to_fit_on(opened.selection.scope, filters)
    except InputError as error:  # as after a change of scope
        set_address("fit", None)
        st.warning(plain_message(f"{error} For now, the method learns from every case in scope."))
        return ()
    return filters


def choose_fit_on(opened: Opened, *, before_asking: Callable[[], None] | None = None) -> None:
    """A chip for each condition, and a button that asks for one more."""
    filters = current_fit_on(opened)
    filtered = apply_filters(opened.selection.scope, filters)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show_chips(
            filters, filtered, key="fit", on_change=partial(_set, opened), lead="**Learns from:** "
        )
        label = "Narrow further" if filters else "Learn from only some cases"
        if st.button(label, icon=":material/school:", key="fit on", on_click=before_asking):
            _ask(opened, filters)


@dialog("Learn from only some cases", width="medium")
def _ask(opened: Opened, filters: Filters) -> None:
    st.write(
        "Choose cases that you know to be good, or an earlier period. They set what counts as "
        "usual. Every case in scope is still ranked."
    )
    scope, wanted = opened.selection.scope, None
    try:
        if condition := condition_form(apply_filters(scope, filters).log, key="fit"):
            cases_to_fit_on(scope, (*filters, condition))
            wanted = (*filters, condition)
            st.info(plain(f"{condition}. That is {apply_filters(scope, wanted).remainders[-1]}."))
    except InputError as error:
        st.warning(plain_message(error))
    if st.button("Learn from these", type="primary", disabled=not wanted) and wanted:
        _set(opened, wanted)
        st.rerun()


def _set(opened: Opened, filters: Filters) -> None:
    set_address("fit", store_filters(Workspace.default(), opened.stored.id, filters))
