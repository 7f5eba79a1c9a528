"""The filters that the address names, and ways to change them."""

from dataclasses import dataclass
from typing import Literal

import streamlit as st

from core.conditions.condition import Condition
from core.conditions.filtering import Filters
from core.errors import InputError
from core.log import EventLog
from core.selection import Selection
from core.workspace.filter_sets import store_filters, stored_filters
from core.workspace.store import StoredLog, Workspace
from pages.widgets.navigation import set_address
from pages.widgets.text import plain_message

Part = Literal["scope", "view"]


@dataclass(frozen=True, eq=False)
class Opened:
    """A stored log with the user's filters."""

    stored: StoredLog
    selection: Selection
    key: str  # differs for each log, scope and view: for widget keys and download names

    @property
    def log(self) -> EventLog:
        """What the page shows: the view."""
        return self.selection.view


def with_filters(stored: StoredLog) -> Opened:
    scope, view = _filters("scope"), _filters("view")
    key = "-".join(st.query_params.get(part, "") for part in ("log", "scope", "view"))
    return Opened(stored, Selection(stored.log, scope, view), key)


def add_filters(*conditions: Condition) -> None:
    """Narrow the view. Use it as a callback, or call `st.rerun` or `go_to` after it."""
    view = _filters("view")
    if view[-len(conditions) :] != conditions:  # a double click adds them once
        set_filters("view", (*view, *conditions))


def set_filters(part: Part, filters: Filters) -> None:
    set_address(part, store_filters(Workspace.default(), st.query_params["log"], filters))


def _filters(part: Part) -> Filters:
    try:
        return stored_filters(
            Workspace.default(), st.query_params["log"], st.query_params.get(part)
        )
    except InputError as error:
        set_address(part, None)
        st.warning(plain_message(f"{error} The page is shown without them."))
        return ()
