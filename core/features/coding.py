"""An attribute as integer codes, so that its text is hashed once however many features read it."""

import numpy as np
import polars as pl

from ..arrays import FEW_ROWS, Ints
from ..log import NOBODY, EventLog
from ..memo import per_log
from ..reading.table import names_and_codes


def coded_attribute(log: EventLog, column: str) -> tuple[pl.Series, Ints]:
    """The column's different texts, sorted, and each event's position among them or NOBODY."""
    coded = _coded_so_far(log)
    if column not in coded:
        names, codes = names_and_codes(log.attributes[column])
        position = np.arange(len(names) + 1, dtype=np.min_scalar_type(-len(names) - 2))
        position[-1] = NOBODY
        if not names.is_sorted():
            order = names.arg_sort()
            names, position[order.to_numpy()] = names.gather(order), np.arange(len(names))
        if len(codes) <= FEW_ROWS:
            at = np.array([-1 if code is None else code for code in codes.to_list()], dtype=int)
        else:
            at = codes.fill_null(len(names)).to_numpy()
        coded[column] = names, position.take(at)
    return coded[column]


@per_log
def _coded_so_far(log: EventLog) -> dict[str, tuple[pl.Series, Ints]]:
    """One entry for all columns, as `per_log` keeps the results of only a few arguments."""
    return {}
