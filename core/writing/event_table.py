"""A log's events as one plain table, with names in place of codes."""

import polars as pl

from ..log import NOBODY, EventLog, local_clock
from ..naming import unused_name
from ..times import iso_text


def event_table(log: EventLog, case_columns: pl.DataFrame | None = None) -> pl.DataFrame:
    """`case_id`, `activity`, `timestamp`, `resource` and `amount`, then the rest.

    `case_columns` has one row a case, such as its score, to repeat on each of its events.
    """
    resource = log.events["resource"].replace(NOBODY, None)
    columns = {
        "case_id": log.case_ids.gather(log.case),
        "activity": pl.Series(log.activities, dtype=pl.String).gather(log.activity),
        "timestamp": _time_text(log, "time"),
        "resource": pl.Series(log.resources, dtype=pl.String).gather(resource),
        "amount": log.events["amount"],
    }
    if log.has_starts:
        columns["start_timestamp"] = _time_text(log, "start")
    added = {} if case_columns is None else case_columns[log.case].to_dict()
    for attribute in log.attributes:
        columns[unused_name(attribute.name, [*columns, *added])] = attribute
    return pl.DataFrame(columns | added)


def _time_text(log: EventLog, column: str) -> pl.Series:
    return log.events.select(iso_text(local_clock(column), pl.col(f"{column}_offset"))).to_series()
