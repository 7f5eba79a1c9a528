"""Values to watch for. Unlike a filter's values, they need not occur in the log."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..formatting import counted, quoted
from ..log import EventLog
from .attributes import column_values
from .phrases import joined
from .proven import Facts, Proven
from .values import Names


@dataclass(frozen=True)
class WatchList(Proven):
    """Letter case and spaces make no difference."""

    kind = "watch_list"
    column: str
    values: Names

    def check(self, log: EventLog) -> None:
        column_values(log, self.column)

    def facts(self, log: EventLog) -> Facts:
        column, watched = column_values(log, self.column), _folded(pl.Series(self.values))
        if column.dtype.is_numeric():
            numbers = watched.str.replace(r"\.0+$", "").cast(column.dtype, strict=False)
            is_listed = column.is_in(numbers.implode())
        else:
            known = column.unique()
            is_listed = column.is_in(
                known.filter(_folded(known).is_in(watched.implode())).implode()
            )
        rows = np.flatnonzero(is_listed.fill_null(False).to_numpy())
        return {"case": rows if len(column) == log.n_cases else log.case[rows], "row": rows}

    def sentences(self, log: EventLog, facts: Facts) -> pl.Series:
        found = column_values(log, self.column).gather(facts["row"]).cast(pl.String)
        return joined(f"{self.column} “", found, "” is on the watch list.")

    def words(self) -> str:
        return f"{quoted(self.column)} is on a watch list of {counted(len(self.values), 'value')}"


def _folded(texts: pl.Series) -> pl.Series:
    return texts.cast(pl.String).str.to_lowercase().str.replace_all(r"\s", "")
