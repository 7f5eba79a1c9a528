"""Which attribute columns are evidence, and why the others are not."""

import re

import numpy as np
import polars as pl

from ..log import EventLog
from ..memo import per_log
from .coding import coded_attribute

FEW_VALUES = 20  # a column with no more distinct values than this can be a category

IDENTIFIER = "an identifier or free text"

_MOST_CATEGORIES = 1000
_IDENTIFIER_WORDS = (
    *("no", "num", "key", "ref", "reference", "iban", "document", "index", "phone"),
    *("zip", "postcode"),
)
_IDENTIFIER_ENDINGS = ("id", "nr", "number", "nummer")  # also run together, as in "customerid"
_ORDINARY_ENDINGS = ("paid", "valid", "bid", "acid", "fluid", "liquid", "solid", "void")
# A number under such a heading names something.
_CODE_WORDS = (
    *("code", "type", "category", "group", "account", "customer", "vendor", "supplier", "user"),
    *("employee", "merchant", "terminal", "device", "card", "company", "department", "branch"),
)
_DATE_WORDS = ("date", "datetime", "timestamp", "year")
_PERIOD = r"^(?:19|20)\d\d[-/ ](?:[QW]?\d\d?)\b"  # 2024-03, 2024 Q1
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SAMPLED_CASES = 5000
_ENOUGH_TO_SEE_A_TREND = 30


@per_log
def columns_left_out(log: EventLog) -> dict[str, str]:
    """Each attribute column that enters no feature, with what it is."""
    found = ((column.name, _why_left_out(log, column)) for column in log.attributes)
    return {name: why for name, why in found if why}


def is_quantity(column: pl.Series) -> bool:
    """Whether larger and smaller mean something in it. In a company code they do not."""
    names_things = _is_named_as_identifier(column.name) or _last_word(column.name) in _CODE_WORDS
    return column.dtype.is_numeric() and not names_things


def _why_left_out(log: EventLog, column: pl.Series) -> str | None:
    name, roles = column.name, log.roles
    if name == roles.label:
        return "the label"
    if name in roles.outcomes:
        return "known only afterwards"
    if name in roles.dates or _is_dated(column):
        return "a date"
    if name in roles.never_evidence:
        return "ignored" if name in roles.ignored else "the lifecycle of a step"
    if roles.label and _words(name)[:-1] == _words(roles.label) != []:
        return "named after the label"
    if name in roles.entities or name in roles.case or _is_identifier(log, column):
        return IDENTIFIER
    if is_quantity(column) and _follows_the_calendar(log, column):
        return "rises or falls with the date"
    return None


def _is_identifier(log: EventLog, column: pl.Series) -> bool:
    values = column.drop_nulls()
    is_text = column.dtype == pl.String
    distinct = len(coded_attribute(log, column.name)[0]) if is_text else values.n_unique()
    cases = log.n_cases
    if column.has_nulls():
        cases = int(np.count_nonzero(np.bincount(log.case[column.is_not_null().to_numpy()])))
    if _is_named_as_identifier(column.name):
        return distinct > FEW_VALUES or distinct >= cases > 1
    if distinct <= FEW_VALUES:
        return False
    if not is_quantity(column):
        return distinct > min(cases / 2, _MOST_CATEGORIES)
    numbers = values.cast(pl.Float64).to_numpy()
    if (numbers != np.round(numbers)).any():
        return False
    low, high = float(numbers.min()), float(numbers.max())
    is_serial = distinct >= 0.95 * cases and high - low < 2 * distinct
    return is_serial or (low >= 1e6 and len(f"{low:.0f}") == len(f"{high:.0f}"))


def _is_named_as_identifier(name: str) -> bool:
    word = _last_word(name)
    ends_so = word.endswith(_IDENTIFIER_ENDINGS) and not word.endswith(_ORDINARY_ENDINGS)
    return ends_so or word in _IDENTIFIER_WORDS or _words(name)[:1] == ["id"]


def _is_dated(column: pl.Series) -> bool:
    if column.dtype.is_temporal() or _last_word(column.name) in _DATE_WORDS:
        return True
    text = column.drop_nulls().head(_SAMPLED_CASES).cast(pl.String)
    return len(text) > 0 and bool(text.str.contains(_PERIOD).all())


def _follows_the_calendar(log: EventLog, column: pl.Series) -> bool:
    """Seconds since the export began, a day number or a running total is a date in disguise."""
    events = log.bounds[: -1 : max(log.n_cases // _SAMPLED_CASES, 1)]
    pairs = pl.DataFrame(
        {"value": column.gather(events), "time": log.events["time"].gather(events).to_physical()}
    ).drop_nulls()
    if pairs.height < _ENOUGH_TO_SEE_A_TREND:
        return False
    return bool(abs(pairs.select(pl.corr("value", "time", method="spearman")).item()) > 0.95)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _last_word(name: str) -> str:
    return "".join(_words(name)[-1:])
