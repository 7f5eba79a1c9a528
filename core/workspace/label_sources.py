"""A log with the labels that were asked for: a file's, the review's or its own column's."""

from ..features.labelling import LabelFile, label_by_column, label_by_file
from ..log import EventLog
from .verdict_labels import label_by_verdicts
from .verdicts import Verdicts


def with_labels(
    log: EventLog,
    source: LabelFile | Verdicts | None,
    *,
    column: str | None,
    value: str | None,
    blank_is_no: bool,
) -> EventLog:
    """`column` is the file's."""
    if isinstance(source, LabelFile):
        return label_by_file(log, source, column=column, value=value, blank_is_no=blank_is_no)
    if source:
        log = label_by_verdicts(log, source)
    if value is None and not blank_is_no:
        return log
    return label_by_column(log, value=value, blank_is_no=blank_is_no)
