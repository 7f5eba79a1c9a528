"""Whether a case's device, account or other entity served an earlier case."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Ints
from ..log import EventLog
from ..memo import per_log


@dataclass(frozen=True, eq=False)
class FirstUses:
    column: str
    table: pl.DataFrame  # `value`, and as `first` the start of the earliest case with it

    @classmethod
    def learn(cls, log: EventLog, column: str) -> "FirstUses":
        firsts = _uses(log, column).group_by("value").agg(first=pl.col("start").min())
        return cls(column, firsts.sort("value"))

    def reused(self, log: EventLog) -> Ints:
        """For each case, how many of its values a learned case had that started earlier."""
        uses = _uses(log, self.column).join(self.table, on="value")
        again = uses.filter(pl.col("first") < pl.col("start"))["case"].to_numpy()
        return np.bincount(again, minlength=log.n_cases)


@per_log
def _uses(log: EventLog, column: str) -> pl.DataFrame:
    values = log.attributes[column].cast(pl.String)
    uses = pl.DataFrame({"case": log.case, "value": values}).drop_nulls().unique()
    starts = pl.Series(log.case_starts[uses["case"].to_numpy()], nan_to_null=True)
    return uses.with_columns(start=starts)
