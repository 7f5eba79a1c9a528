"""One case's steps under the headings that an auditor reads."""

import polars as pl

from ..log import EventLog
from ..mining.case import as_text, case_steps, one_case
from ..mining.timeline import PointedTo, step_reasons
from ..naming import unused_name

DURATIONS = ("Wait", "Work")
_HEADINGS = {
    "step": "Step",
    "reasons": "Reason",
    "activity": "Activity",
    "performer": "Performer",
    "start": "Started",
    "time": "Time",
    "wait": "Wait",
    "work": "Work",
    "amount": "Amount",
    "unfinished": "Unfinished",
    "source_file": "Source file",
    "source_row": "Source row",
    "start_row": "Start's row",
}


def step_table(log: EventLog, index: int, pointed_to: PointedTo = ()) -> pl.DataFrame:
    """What the case has of the log's own columns, then every attribute as text.

    The `DURATIONS` are seconds.
    """
    steps = case_steps(log, index).select(
        "step", step_reasons(log, index, pointed_to), pl.exclude("step")
    )
    unused = [column.name for column in steps if column.null_count() == steps.height]
    if not steps["unfinished"].any():
        unused.append("unfinished")
    if not log.events["source_file"].max():
        unused.append("source_file")
    columns = {_HEADINGS[column.name]: column for column in steps.drop(unused)}
    for attribute in one_case(log, index).attributes:
        columns[unused_name(attribute.name, [*_HEADINGS.values(), *columns])] = as_text(attribute)
    return pl.DataFrame(columns)


def step_file(log: EventLog, index: int, pointed_to: PointedTo = ()) -> pl.DataFrame:
    """`step_table` for a file that stands on its own: it names its case and its units."""
    table = step_table(log, index, pointed_to)
    units = {name: unused_name(f"{name} (seconds)", table.columns) for name in DURATIONS}
    case_id = pl.lit(log.case_ids[index]).alias(unused_name("Case", table.columns))
    return table.rename(units, strict=False).insert_column(0, case_id)
