"""The columns that audit tests compare, as text."""

import re

import numpy as np
import polars as pl

from ...arrays import run_starts
from ...errors import not_found
from ...log import EventLog
from ...memo import per_log

_REFERENCE = re.compile(
    r"(\binv|invoice|doc|document|cheque|check|voucher|receipt)[ _.-]?(no\b|nr|num|id\b|#|$)"
    r"|\bref(erence)?\b",
    re.IGNORECASE,
)


def field_names(log: EventLog) -> list[str]:
    """The file's other columns, and its performer's."""
    roles = log.roles
    unused = {roles.transition, roles.currency, roles.label, *roles.ignored}
    performer = [roles.resource] if roles.resource else []
    return [name for name in log.attributes.columns if name not in unused] + performer


@per_log
def field_values(log: EventLog, name: str) -> pl.DataFrame:
    """`case` and `value`, once for each value that a case has, in the order of its steps."""
    if name in log.attributes.columns:
        values = log.attributes[name]
    elif name == log.roles.resource:
        values = pl.Series([*log.resources, None], dtype=pl.String).gather(log.resource)
    else:
        raise not_found("column", name, field_names(log))
    # Most cases repeat one value, which leaves few for the costly search for repeats.
    is_new = values.ne_missing(values.shift()) | pl.Series(log.is_first)
    pairs = pl.DataFrame({"case": log.case, "value": values}).filter(is_new).drop_nulls()
    if not run_starts(pairs["case"].to_numpy()).all():
        pairs = pairs.unique(maintain_order=True)
    text = pl.col("value").cast(pl.String)
    if values.dtype.is_float():
        text = text.str.strip_suffix(".0")
    return pairs.with_columns(text)


def first_values(log: EventLog, name: str) -> pl.Series:
    """One a case; null where it has none."""
    pairs = field_values(log, name)
    case = pairs["case"].to_numpy()
    firsts, row = np.flatnonzero(run_starts(case)), np.full(log.n_cases, pairs.height)
    row[case[firsts]] = firsts
    return pairs["value"].extend_constant(None, 1).gather(row)


def reference_field(log: EventLog) -> str | None:
    """The column that is named like a document's number."""
    others = (name for name in field_names(log) if name not in log.roles.entities)
    return next(filter(_REFERENCE.search, others), None)


def identifying_fields(log: EventLog) -> list[str]:
    """A first guess at what two records of one payment share: its party and its number."""
    party = [name for name in log.roles.entities if name in field_names(log)][:1]
    return party + list(filter(None, [reference_field(log)]))
