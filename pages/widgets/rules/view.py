"""The Rules tab."""

import streamlit as st

from core.audit.rules.hits import find_hits
from core.workspace.rules import stored_rules
from core.workspace.store import Workspace
from pages.widgets.filters.state import Opened


def show_rules(opened: Opened) -> None:
    rules = stored_rules(Workspace.default(), opened.stored.id)
    st.dataframe(find_hits(opened.selection.whole, rules, opened.selection.scope_filters).table())
