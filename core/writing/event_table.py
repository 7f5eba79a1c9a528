"""A log's events as one plain table, with names in place of codes."""

from dataclasses import replace

import polars as pl

from ..amounts import case_amounts
from ..arrays import Ints
from ..log import NOBODY, EventLog, local_clock
from ..naming import unused_name
from ..times import iso_text


def event_table(log: EventLog, case_columns: pl.DataFrame | None = None) -> pl.DataFrame:
    """`case_id`, `activity`, `timestamp`, `resource` and `amount`, then the rest.

    `case_columns` has one row a case, such as its score, to repeat on each of its events.
    """
    added = {} if case_columns is None else case_columns[log.case].to_dict()
    return pl.DataFrame(_named_columns(log, log.events, log.attributes, taken=[*added]) | added)


def located_events(log: EventLog, files: tuple[str, ...], positions: Ints) -> pl.DataFrame:
    """Some events, each led by the file and row that it came from."""
    events = log.events[positions]
    attributes = log.attributes[positions] if log.attributes.width else log.attributes
    places = {"file": pl.Series(files).gather(events["source_file"]), "row": events["source_row"]}
    return pl.DataFrame(places | _named_columns(log, events, attributes, taken=[*places]))


def _named_columns(
    log: EventLog, events: pl.DataFrame, attributes: pl.DataFrame, taken: list[str]
) -> dict[str, pl.Series]:
    resource = events["resource"].replace(NOBODY, None)
    columns = {
        "case_id": log.case_ids.gather(events["case"]),
        "activity": pl.Series(log.activities, dtype=pl.String).gather(events["activity"]),
        "timestamp": _time_text(events, "time"),
        "resource": pl.Series(log.resources, dtype=pl.String).gather(resource),
        "amount": _amounts(log, events),
    }
    if log.has_starts:
        columns["start_timestamp"] = _time_text(events, "start")
    for attribute in attributes:
        columns[unused_name(attribute.name, [*columns, *taken])] = attribute
    return columns


def _amounts(log: EventLog, events: pl.DataFrame) -> pl.Series:
    """A case whose amount was on a step that has been cut out has it on the steps that remain."""
    if log.fixed_amounts is None:
        return events["amount"]
    whole = log.fixed_amounts["amount"]
    left = pl.Series(case_amounts(replace(log, fixed_amounts=None)), nan_to_null=True)
    is_same = whole.eq_missing(left).gather(events["case"])
    return events["amount"].zip_with(is_same, whole.gather(events["case"]))


def _time_text(events: pl.DataFrame, column: str) -> pl.Series:
    return events.select(iso_text(local_clock(column), pl.col(f"{column}_offset"))).to_series()
