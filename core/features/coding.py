"""An attribute as integer codes, so that its text is hashed once however many features read it."""

import numpy as np
import polars as pl

from ..arrays import Ints
from ..log import NOBODY, EventLog
from ..memo import per_log
from ..reading.table import names_and_codes


def coded_attribute(log: EventLog, column: str) -> tuple[pl.Series, Ints]:
    """The column's different texts, sorted, and each event's position among them or NOBODY."""
    coded = _coded_so_far(log)
    if column not in coded:
        names, codes = names_and_codes(log.attributes[column])
        order = names.arg_sort()
        position = np.full(len(names) + 1, NOBODY, dtype=np.min_scalar_type(-len(names) - 2))
        position[order.to_numpy()] = np.arange(len(names))
        coded[column] = names.gather(order), position.take(codes.fill_null(len(names)).to_numpy())
    return coded[column]


@per_log
def _coded_so_far(log: EventLog) -> dict[str, tuple[pl.Series, Ints]]:
    """One entry for all columns, as `per_log` keeps the results of only a few arguments."""
    return {}
