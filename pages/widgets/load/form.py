"""The form in which a user says what the columns mean."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.reading.event_times import time_zones
from core.reading.formats.decoding import ENCODINGS
from core.reading.report import ROLE_TITLES
from core.reading.settings import ReadSettings, revised
from core.reading.values.dates import ORDERS
from core.workspace.documents import saved_documents
from core.workspace.store import Workspace

_EVENTS, _CASES, _WIDE = (
    "an event",
    "a case, such as a payment",
    "a case, with a date for each step",
)
_LIFECYCLES = {
    "fold": "Join each start to its completion",
    "all": "Keep every row as a step",
    "complete": "Keep only the completions",
    "named": "Add the transition to the step's name",
}
_HELP = {
    "case": "Choose several columns if only together they identify a case.",
    "timestamp": "When the step ended. One column, or a date column and then a time of day.",
    "start": "When the step began, if the same row says so.",
    "transition": "The column that says whether a row is a start or a completion.",
    "label": "Says which cases are known frauds. It never enters a score's evidence.",
    "outcomes": "Known only afterwards, such as a status. They never enter a score.",
    "entities": "Who or what a case is about, such as a customer, vendor or device.",
}
_SEVERAL = ("case", "timestamp", "start", "steps", "outcomes", "entities")


def saved_mapping(workspace: Workspace, *, key: str) -> ReadSettings:
    """The mapping that the user picks, where any have been saved."""
    name = None
    if mappings := saved_documents(workspace, "mappings"):
        label = "Read it with a saved mapping"
        name = st.selectbox(label, mappings, index=None, placeholder="Guess the columns", key=key)
    return ReadSettings.from_toml(mappings.get(name or "", "").encode())


def column_form(
    columns: list[str], asked: ReadSettings, shown: ReadSettings, performers: Sequence[str] = ()
) -> ReadSettings | None:
    """The new settings, once the user applies them."""
    before = _CASES if shown.rows_are_cases else _WIDE if shown.steps else _EVENTS
    key = f"{hash((shown, *columns))}"
    shapes = [_EVENTS, _CASES, _WIDE]
    shape = st.radio("Each row is", shapes, shapes.index(before), horizontal=True, key=key)
    if shape != before:
        asked = shown = ReadSettings.from_dict(
            asked.to_dict() | dict.fromkeys(("case", "activity", "steps", "timestamp", "start"))
        )
    unused = {
        _EVENTS: ("steps",),
        _CASES: ("steps", "activity", "start", "transition"),
        _WIDE: ("activity", "timestamp", "start", "transition"),
    }[shape]
    with st.form(f"columns {key} {shape}", border=False):
        chosen = _roles([role for role in ROLE_TITLES if role not in unused], columns, shown)
        lifecycle, accounts = st.columns([1, 3])
        if shape == _EVENTS:
            chosen["lifecycle"] = _choice(
                lifecycle, "Starts and completions", _LIFECYCLES, shown.lifecycle
            )
        if performers:
            chosen["system_accounts"] = accounts.multiselect(
                "System accounts and placeholders",
                list(dict.fromkeys((*(shown.system_accounts or ()), *performers))),
                shown.system_accounts,
                accept_new_options=True,
                placeholder="None",
                help="These never count as a person, for example in checks of who did what.",
            )
        with st.expander("More settings"):
            chosen |= _conventions(columns, shown)
        if not st.form_submit_button("Apply", type="primary"):
            return None
    return revised(asked, shown, chosen | {"rows_are_cases": shape == _CASES})


def _roles(roles: list[str], columns: list[str], shown: ReadSettings) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    for position, role in enumerate(roles):
        if position % 4 == 0:
            places = st.columns(4)
        place, title, value = places[position % 4], ROLE_TITLES[role], getattr(shown, role)
        common: dict[str, Any] = {
            "placeholder": "Guess" if value is None else "None",
            "help": _HELP.get(role),
        }
        if role in _SEVERAL:
            known = [name for name in value or () if name in columns]
            chosen[role] = place.multiselect(title, columns, known, select_all=False, **common)
        else:
            # Only a box with no default can be cleared, so the value goes in through its state.
            key = f"{role} {hash((shown, *columns))}"
            st.session_state.setdefault(key, value if value in columns else None)
            chosen[role] = place.selectbox(title, columns, index=None, key=key, **common) or ""
    return chosen


def _conventions(columns: list[str], shown: ReadSettings) -> dict[str, Any]:
    auto = {None: "From the file"}
    dates, decimal, zone, encoding = st.columns(4)
    left_out, amount, merging = st.columns([2, 1, 1], vertical_alignment="bottom")
    rules = {None: "Ask if it varies"} | {r: r.title() for r in ("first", "last", "max", "sum")}
    return {
        "date_format": _choice(dates, "Date format", auto | ORDERS, shown.date_format),
        "decimal": _choice(
            decimal, "Decimal mark", auto | {".": "Point", ",": "Comma"}, shown.decimal
        ),
        "timezone": _choice(
            zone,
            "Local clock of an export in UTC",
            auto | {z: z for z in time_zones()},
            shown.timezone,
        ),
        "encoding": _choice(encoding, "Text encoding", auto | ENCODINGS, shown.encoding),
        "ignore": left_out.multiselect(
            "Columns to leave out", list(dict.fromkeys((*columns, *shown.ignore))), shown.ignore
        ),
        "case_amount": _choice(amount, "A case's amount", rules, shown.case_amount),
        "merge_activities": merging.checkbox("Merge lookalike names", shown.merge_activities),
    }


def _choice(place: Any, title: str, meanings: dict[Any, str], value: str | None) -> Any:
    options = list(meanings | {value: ""})
    return place.selectbox(title, options, options.index(value), lambda v: meanings.get(v, v))
