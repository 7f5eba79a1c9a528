"""Each entity's cases with their day and amount, for the views that look back over a whole log."""

import polars as pl

from ...amounts import case_amounts, case_currencies
from ...log import EventLog
from ...memo import per_log
from ...periods import is_far_off
from .entities import entity_rows


@per_log
def entity_cases(log: EventLog, column: str) -> pl.DataFrame:
    """`entity`, `case`, `time`, `day`, `amount` and `currency`, by entity and then time.

    A case counts once for each entity in it, on the day that they first meet. Stray dates years
    outside the log's period are left out.
    """
    rows = entity_rows(log, column).filter("opens")
    rows = rows.filter(~is_far_off(log)[rows["event"].to_numpy()])
    return rows.select(
        "entity",
        "case",
        "time",
        day=pl.col("clock").cast(pl.Int64).cast(pl.Datetime("us")).dt.date(),
        amount=pl.Series(case_amounts(log)[rows["case"].to_numpy()], nan_to_null=True),
        currency=case_currencies(log).gather(rows["case"]),
    ).sort(pl.col("entity").to_physical(), maintain_order=True)


def named(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(pl.col("entity").cast(pl.String))
