"""Some cases of a log, one a row."""

from contextlib import suppress

import polars as pl

from ..amounts import case_amounts, case_currencies
from ..arrays import Ints
from ..errors import InputError
from ..features.labels import case_labels
from ..log import EventLog
from ..periods import case_days


def case_table(log: EventLog, cases: Ints) -> pl.DataFrame:
    """`case_id` and `steps`, and what the log has of days, `seconds`, `amount` and `label`."""
    columns = {"case_id": log.case_ids.gather(cases), "steps": pl.Series(log.case_lengths[cases])}
    if log.has_times:
        first, last = (pl.Series(days[cases]) for days in case_days(log))
        seconds = pl.Series(log.case_durations[cases], nan_to_null=True)
        columns |= {"first_day": first, "last_day": last, "seconds": seconds}
    if log.has_amounts:
        columns["amount"] = pl.Series(case_amounts(log)[cases], nan_to_null=True)
        columns["currency"] = case_currencies(log).gather(cases)
    with suppress(InputError):  # no label, or one that only methods that learn from it must mind
        labels = pl.Series(case_labels(log)[cases])
        columns["label"] = labels.set(labels < 0, None)
    return pl.DataFrame(columns)
