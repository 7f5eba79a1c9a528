"""Verdicts as labels for a classifier."""

import polars as pl

from ..features.labelling import with_case_labels
from ..log import EventLog
from ..memo import per_log
from ..naming import unused_name
from .verdicts import Verdicts

LABEL_COLUMN = "review_label"


def label_by_verdicts(log: EventLog, verdicts: Verdicts) -> EventLog:
    """The same log, labelled 1 for a finding, 0 for none, and blank where nobody is sure.

    A label that the log had becomes an outcome, so that no model reads it.
    """
    labels = ((case.case_id, case.label) for case in verdicts.standings().values())
    return _labelled(log, tuple((case_id, int(key)) for case_id, key in labels if key is not None))


@per_log
def _labelled(log: EventLog, labels: tuple[tuple[str, int], ...]) -> EventLog:
    name = unused_name(LABEL_COLUMN, log.attributes.columns)
    of_cases = log.case_ids.replace_strict(dict(labels), default=None, return_dtype=pl.Int64)
    return with_case_labels(log, name, of_cases.cast(pl.Float64).to_numpy(), blank_is_no=False)
