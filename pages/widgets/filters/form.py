"""The inputs for one condition."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

import streamlit as st

from core.conditions.attributes import column_names, column_values, common_values
from core.conditions.condition import Condition
from core.conditions.routes import usual_ends
from core.conditions.timing import PERIOD_MODES
from core.conditions.values import UNITS
from core.conditions.vocabulary import KINDS
from core.errors import InputError
from core.formatting import number
from core.log import EventLog
from core.mining.overview import summarize
from core.mining.variant_analysis import largest_rare_variant
from pages.widgets.rules.inputs import condition_inputs
from pages.widgets.text import plain_message

Values = dict[str, Any] | None  # None while the user has yet to choose something
_RULE = "rule"


def condition_form(log: EventLog, *, key: str) -> Condition | None:
    """The condition that the inputs describe, once they describe one."""
    offered = [kind for kind in _FORMS if log.has_times or kind not in ("period", "duration")]
    titles = {kind: _FORMS[kind][0] for kind in offered}
    titles[_RULE] = "Cases that hit a rule, such as one person on two steps"
    kind = st.selectbox("Keep", titles, format_func=titles.__getitem__, key=f"{key} kind")
    key = f"{key} {kind}"
    try:
        condition = (
            condition_inputs(log, None, key=key) if kind == _RULE else _filter(log, kind, key)
        )
        if condition:
            condition.check(log)
    except InputError as error:
        st.warning(plain_message(error))
        return None
    return condition


def _filter(log: EventLog, kind: str, key: str) -> Condition | None:
    values = _FORMS[kind][1](log, key)
    opposite = (
        "Remove these steps instead" if kind == "keep_activities" else "Keep the others instead"
    )
    exclude = st.checkbox(opposite, key=f"{key} exclude")
    return None if values is None else KINDS[kind](**values, exclude=exclude)


def _activity(log: EventLog, key: str) -> Values:
    activity = st.selectbox("Step", log.activities, index=None, key=f"{key} step")
    return {"activity": activity} if activity else None


def _activities(names: Iterable[str], key: str) -> Values:
    chosen = st.multiselect("Steps", names, key=f"{key} steps")
    return {"activities": chosen} if chosen else None


def _starts(log: EventLog, key: str) -> Values:
    return _activities(summarize(log).start_activities, key)


def _ends(log: EventLog, key: str) -> Values:
    return _activities(summarize(log).end_activities, key)


def _some_steps(log: EventLog, key: str) -> Values:
    return _activities(log.activities, key)


def _period(log: EventLog, key: str) -> Values:
    summary = summarize(log)
    mode, start, end = st.columns(3)
    limits: dict[str, Any] = {"min_value": date.min, "max_value": date.max, "format": "YYYY-MM-DD"}
    return {
        "mode": mode.selectbox(
            "The case", PERIOD_MODES, format_func=PERIOD_MODES.__getitem__, key=f"{key} mode"
        ),
        "start": start.date_input("From", summary.first_time, key=f"{key} from", **limits),
        "end": end.date_input("Up to and including", summary.last_time, key=f"{key} to", **limits),
    }


def _value(log: EventLog, key: str) -> Values:
    column = st.selectbox("Column", column_names(log), index=None, key=f"{key} column")
    if not column:
        return None
    values = st.multiselect(
        "Is any of",
        [*common_values(log, column), ""],
        format_func=lambda value: value or "(empty)",
        accept_new_options=True,
        help="The most common values are listed. Type any other.",
        key=f"{key} {column}",
    )
    return {"column": column, "values": values} if values else None


def _range(log: EventLog, key: str) -> Values:
    types = {"amount": log.has_amounts} | {
        n: t.is_numeric() for n, t in log.attributes.schema.items()
    }
    numeric = [name for name, is_numeric in types.items() if is_numeric]
    column = st.selectbox(
        "Column", numeric, key=f"{key} column", placeholder="No column holds numbers"
    )
    if not column:
        return None
    values, (left, right) = column_values(log, column), st.columns(2)
    low = left.number_input(
        "At least", value=None, placeholder=_as_hint(values.min()), key=f"{key} min"
    )
    high = right.number_input(
        "At most", value=None, placeholder=_as_hint(values.max()), key=f"{key} max"
    )
    return None if low is None and high is None else {"column": column, "min": low, "max": high}


def _as_hint(value: Any) -> str:
    return "" if value is None else number(value)


def _lengths(key: str) -> tuple[float | None, float | None]:
    left, middle, right = st.columns(3)
    low = left.number_input("At least", 0.0, value=None, format="%g", key=f"{key} min")
    high = middle.number_input("At most", 0.0, value=None, format="%g", key=f"{key} max")
    unit = UNITS[right.selectbox("Unit", UNITS, index=3, key=f"{key} unit")]
    return low and low * unit, high and high * unit


def _duration(log: EventLog, key: str) -> Values:
    low, high = _lengths(key)
    return None if low is None and high is None else {"min": low, "max": high}


def _follows(log: EventLog, key: str) -> Values:
    left, middle, right = st.columns(3)
    first = left.selectbox("Step", log.activities, index=None, key=f"{key} first")
    how = middle.selectbox("Is followed", ["at any later point", "directly"], key=f"{key} how")
    second = right.selectbox("By", log.activities, index=None, key=f"{key} second")
    values: dict[str, Any] = {"first": first, "second": second, "directly": how == "directly"}
    if log.has_times:
        st.caption("With a wait between them of")
        values["min_wait"], values["max_wait"] = _lengths(key)
    if log.resources:
        people = {None: "Anyone", "same": "The same person", "different": "Different people"}
        values["performer"] = st.radio(
            "Done by", people, format_func=people.__getitem__, horizontal=True, key=f"{key} who"
        )
    return values if first and second else None


def _rework(log: EventLog, key: str) -> Values:
    left, right = st.columns(2)
    step = left.selectbox("Step", log.activities, index=None, placeholder="Any", key=f"{key} step")
    return {"activity": step, "times": right.number_input("At least", 2, key=f"{key} times")}


def _variant_frequency(log: EventLog, key: str) -> Values:
    left, right = st.columns(2)
    low = left.number_input("At least this many cases share it", 1, value=None, key=f"{key} min")
    st.session_state.setdefault(f"{key} max", largest_rare_variant(log))  # so it can be cleared
    high = right.number_input("At most this many", 1, value=None, key=f"{key} max")
    return {"min_cases": low, "max_cases": high} if low or high else None


def _incomplete(log: EventLog, key: str) -> Values:
    ends = st.multiselect(
        "A case is complete once it has any of",
        log.activities,
        usual_ends(log),
        help="Guessed from where the older half of the cases stop.",
        key=f"{key} ends",
    )
    return {"ends": ends} if ends else None


_FORMS: dict[str, tuple[str, Callable[[EventLog, str], Values]]] = {
    "has_activity": ("Cases that have a step", _activity),
    "lacks_activity": ("Cases that lack a step", _activity),
    "period": ("Cases in a period", _period),
    "attribute_value": ("Cases with a value, such as a vendor or performer", _value),
    "attribute_range": ("Cases with an amount or other number in a range", _range),
    "starts_with": ("Cases that start with a step", _starts),
    "ends_with": ("Cases that end with a step", _ends),
    "follows": ("Cases in which one step follows another", _follows),
    "duration": ("Cases of a duration", _duration),
    "rework": ("Cases that repeat a step", _rework),
    "variant_frequency": ("Cases on a rare or common route (variant)", _variant_frequency),
    "incomplete": ("Incomplete cases", _incomplete),
    "keep_activities": ("Only some steps of each case", _some_steps),
}
