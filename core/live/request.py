"""A request's JSON, as one record an event."""

import json
from typing import Any, NoReturn

from ..errors import InputError
from ..reading.formats.json_records import Fraction

MAX_EVENTS = 1_000
MAX_FIELDS = 200  # different ones, over all events
_SHAPE = 'Send one JSON object, such as {"events": [{"case_id": "1", "activity": "Pay"}]}.'


class Whole(str):
    """A JSON number without a decimal point, as it was written."""


def events_in(text: str) -> list[dict[str, Any]]:
    try:
        body = json.loads(text, parse_int=Whole, parse_float=Fraction, parse_constant=_refuse)
    except (json.JSONDecodeError, RecursionError) as error:
        place = f" at character {error.pos + 1:,}" if hasattr(error, "pos") else ""
        raise InputError(f"The request is not valid JSON{place}. {_SHAPE}") from error
    events = body.get("events") if isinstance(body, dict) else None
    if not (isinstance(events, list) and events and all(isinstance(e, dict) for e in events)):
        raise InputError(f"The request has no list of events. {_SHAPE}")
    if len(events) > MAX_EVENTS:
        raise InputError(f"The case has more than the limit of {MAX_EVENTS:,} events.")
    shared = {name: value for name, value in body.items() if name != "events"}
    if len(set(shared).union(*events)) > MAX_FIELDS:
        raise InputError(f"The events have more than the limit of {MAX_FIELDS} fields.")
    return [{name: _cell(value) for name, value in (shared | event).items()} for event in events]


def _refuse(constant: str) -> NoReturn:
    raise InputError(f"{constant} is no JSON number. Send null where a value is empty.")


def _cell(value: object) -> object:
    """As in a CSV file. A null says that the field is there, as its header would."""
    return "" if value is None else value.strip() if type(value) is str else value
