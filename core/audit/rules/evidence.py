"""What in the log shows that a case meets a condition, for any kind of condition."""

import numpy as np
import polars as pl

from ...arrays import Ints
from ...conditions.condition import Condition
from ...conditions.proven import Proven
from ...log import EventLog


def evidence(log: EventLog, condition: Condition, cases: Ints) -> pl.Series:
    """A sentence for each of `cases`, which must all meet the condition."""
    if isinstance(condition, Proven) and not condition.exclude and len(cases):
        return condition.evidence(log, cases)
    return pl.Series("evidence", [f"{condition}."]).gather(np.zeros(len(cases), dtype=int))
