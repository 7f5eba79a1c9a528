"""The inputs for a condition of any kind, drawn from its fields and filled from a saved one."""

from dataclasses import MISSING, fields
from datetime import date
from typing import Any, Literal, get_args, get_origin, get_type_hints

import streamlit as st

from core.conditions.attributes import column_names, common_values
from core.conditions.clock import WEEK
from core.conditions.condition import Condition
from core.conditions.values import Names, Seconds, seconds_as_text
from core.conditions.vocabulary import KINDS
from core.log import EventLog
from pages.widgets.rules.wording import HELP, KIND_TITLES, label_of
from pages.widgets.text import plain

_STEPS = ("activity", "activities", "needs", "first", "second", "ends")
_PER_ROW = 2


def condition_inputs(log: EventLog, saved: Condition | None, *, key: str) -> Condition | None:
    """None while something is still to be chosen. Raises InputError if the values do not fit."""
    if saved and saved.kind not in KIND_TITLES:
        st.write(plain(str(saved)))
        st.caption("Change this part under “As text”.")
        return saved
    left, right = st.columns([3, 1], vertical_alignment="bottom")
    kinds = list(KIND_TITLES)
    kind = left.selectbox(
        "Look for",
        kinds,
        index=kinds.index(saved.kind) if saved else 0,
        format_func=KIND_TITLES.__getitem__,
        key=f"{key} kind",
    )
    exclude = right.checkbox(
        "Not", bool(saved and saved.exclude), help="Hit the other cases.", key=f"{key} not"
    )
    hints = get_type_hints(KINDS[kind], include_extras=True)
    own = [field for field in fields(KINDS[kind]) if field.name != "exclude"]
    own = [field for field in own if field.name != "currency" or log.roles.currency]
    values: dict[str, Any] = {}
    for place, field in enumerate(own):
        if place % _PER_ROW == 0:
            row = st.columns(min(_PER_ROW, len(own)), vertical_alignment="bottom")
        default = None if field.default is MISSING else field.default
        value = getattr(saved, field.name) if saved and saved.kind == kind else default
        with row[place % _PER_ROW]:
            look = {
                "label": label_of(kind, field.name),
                "help": HELP.get(field.name),
                "key": f"{key} {kind} {field.name}",
            }
            given = _input(log, kind, field.name, hints[field.name], value, values, look)
        if given not in (None, "", []):
            values[field.name] = given
    if any(field.default is MISSING and field.name not in values for field in own):
        return None
    return KINDS[kind](**values, exclude=exclude)


def _input(
    log: EventLog,
    kind: str,
    name: str,
    hint: Any,
    value: Any,
    so_far: dict[str, Any],
    look: dict[str, Any],
) -> Any:
    types = (hint, *get_args(hint))
    if name == "dates" or (kind, name) == ("watch_list", "values"):
        text = st.text_area(value="\n".join(value or ()), placeholder="One on each line", **look)
        return [line.strip() for line in text.splitlines() if line.strip()]
    if (choices := _choices(log, name, types, so_far)) is not None:
        chosen = list(value) if isinstance(value, tuple) else [] if value is None else [value]
        choices = list(dict.fromkeys([*choices, *chosen]))
        if Names in types:
            is_open = name == "values"
            return st.multiselect(
                options=choices, default=chosen, accept_new_options=is_open, wrap=True, **look
            )
        return st.selectbox(options=choices, index=choices.index(value) if chosen else None, **look)
    if Seconds in types:
        text = "" if value is None else seconds_as_text(value)
        return st.text_input(value=text, placeholder="30 minutes, 2 days", **look)
    if bool in types:
        return st.checkbox(value=value, **look)
    if int in types:
        return st.number_input(min_value=1, value=value, step=1, **look)
    if float in types:
        return st.number_input(value=value, format="%f", **look)
    if date in types:
        return st.date_input(value=value, min_value=date.min, max_value=date.max, **look)
    return st.text_input(value=value or "", **look)


def _choices(
    log: EventLog, name: str, types: tuple[Any, ...], so_far: dict[str, Any]
) -> list[str] | None:
    if name in _STEPS:
        return list(log.activities)
    if name in ("column", "by"):
        return column_names(log)
    if name == "days":
        return list(WEEK)
    if name == "values":
        return common_values(log, so_far["column"]) if "column" in so_far else []
    return next((list(get_args(one)) for one in types if get_origin(one) is Literal), None)
