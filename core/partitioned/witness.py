"""A few events that have every name a rule may rightly use, so that typos are still refused."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from ..amounts import case_currencies, with_amounts_fixed
from ..arrays import Mask
from ..conditions.attributes import AttributeValue, column_names, column_values
from ..conditions.condition import Condition
from ..conditions.leaves import leaves
from ..conditions.segment import InSegment
from ..errors import InputError
from ..log import NOBODY, EventLog
from .joining import joined_logs
from .log import PartitionedLog

_VALUES_A_COLUMN = 50  # enough to say which one was probably meant


def witness(log: PartitionedLog, conditions: Iterable[Condition]) -> EventLog:
    """`Condition.check` passes on it exactly where it would on the whole log."""
    named = tuple(leaves(conditions))
    return joined_logs(log.gather(_examples, named, doing="Checking the names"))


def _examples(log: EventLog, conditions: tuple[Condition, ...]) -> EventLog:
    keep = np.zeros(log.n_events, dtype=bool)

    def keep_firsts(values: pl.Series | Mask, most: int | None = None) -> None:
        firsts = pl.Series(values).arg_unique().to_numpy()[:most]
        keep[firsts if len(values) == log.n_events else log.bounds[firsts]] = True

    for values in (log.events["activity"], case_currencies(log), np.isnan(log.time)):
        keep_firsts(values)
    keep_firsts(log.person == NOBODY)
    for name in column_names(log):
        keep_firsts(column_values(log, name), _VALUES_A_COLUMN)
    for condition in conditions:
        if isinstance(condition, InSegment):
            keep_firsts(condition.matches(log))
        elif isinstance(condition, AttributeValue):
            try:
                column = column_values(log, condition.column)
            except InputError:
                continue  # the check itself will say so
            keep_firsts(column.set(pl.Series(~condition.holds(column)), None))
    return with_amounts_fixed(log).keep_events(keep)
