"""Which attribute columns are evidence, and why the others are not."""

import re

import numpy as np
import polars as pl

from ..log import EventLog
from ..memo import per_log

FEW_VALUES = 20  # a column with no more distinct values than this can be a category

_IDENTIFIER_WORDS = (
    *("id", "nr", "no", "num", "number", "key", "code", "ref", "reference", "uuid", "guid"),
    *("iban", "account", "document", "index", "zip", "postcode", "phone"),
)
_DATE_WORDS = ("date", "datetime", "timestamp", "year")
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
    return column.dtype.is_numeric() and _last_word(column.name) not in _IDENTIFIER_WORDS


def _why_left_out(log: EventLog, column: pl.Series) -> str | None:
    name, roles = column.name, log.roles
    if name == roles.label:
        return "the label"
    if name in roles.outcomes:
        return "known only afterwards"
    if name in roles.dates or column.dtype.is_temporal() or _last_word(name) in _DATE_WORDS:
        return "a date"
    if name in roles.never_evidence:
        return "ignored" if name in roles.ignored else "the lifecycle of a step"
    if roles.label and _words(name)[:-1] == _words(roles.label) != []:
        return "named after the label"
    if name in roles.entities or name in roles.case or _is_identifier(log, column):
        return "an identifier or free text"
    if is_quantity(column) and _follows_the_calendar(log, column):
        return "rises or falls with the date"
    return None


def _is_identifier(log: EventLog, column: pl.Series) -> bool:
    values = column.drop_nulls()
    distinct = values.n_unique()
    named_so = _last_word(column.name) in _IDENTIFIER_WORDS
    cases = np.count_nonzero(np.bincount(log.case[column.is_not_null().to_numpy()]))
    if distinct <= FEW_VALUES:
        return named_so and distinct >= cases > 1
    if named_so:
        return True
    if not column.dtype.is_numeric():
        return bool(distinct > cases / 2)
    numbers = values.cast(pl.Float64).to_numpy()
    if distinct < 0.95 * cases or (numbers != np.round(numbers)).any():
        return False
    # Whole numbers that hardly repeat: a serial number, or a long number of fixed width.
    low, high = float(numbers.min()), float(numbers.max())
    return high - low < 2 * distinct or (low >= 1e6 and len(f"{low:.0f}") == len(f"{high:.0f}"))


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
