"""The open log's rules, and their hits among the cases in scope."""

from collections.abc import Iterable

import streamlit as st

from core.audit.rules.hits import Hits, find_hits
from core.audit.rules.rule import Rule, Rules
from core.errors import InputError
from core.workspace.rules import store_rules, stored_rules
from core.workspace.store import Workspace
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain_message
from pages.widgets.work import UnfinishedError, awaited


def current_rules(opened: Opened) -> Rules:
    return stored_rules(Workspace.default(), opened.stored.id)


def set_rules(opened: Opened, rules: Iterable[Rule]) -> None:
    store_rules(Workspace.default(), opened.stored.id, rules)


def add_rules(opened: Opened, rules: Iterable[Rule]) -> None:
    """A rule whose name is taken leaves the saved one as it is."""
    saved = current_rules(opened)
    taken = {rule.name for rule in saved}
    set_rules(opened, (*saved, *(rule for rule in rules if rule.name not in taken)))


def selection_key(opened: Opened) -> str:
    """Where the session keeps the name of the rule whose hits are listed."""
    return f"chosen rule {opened.stored.id}"


def hits_of(opened: Opened, rules: Rules) -> Hits:
    return find_hits(opened.selection.whole, rules, opened.selection.scope_filters)


def current_hits(opened: Opened) -> Hits | None:
    """None without rules. Rules that cannot be checked do not keep a page from showing."""
    try:
        rules = current_rules(opened)
        log, scope = opened.selection.whole, opened.selection.scope_filters
        return awaited("Checking the rules", find_hits, log, rules, scope) if rules else None
    except UnfinishedError:
        return None
    except InputError as error:
        st.warning(
            plain_message(f"The rules were not checked. {error} Mend them on the Audit page.")
        )
        return None
