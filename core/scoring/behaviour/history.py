"""All entities of a column at a glance, and one entity's events with what was expected of them."""

import polars as pl

from ...errors import not_found
from ...log import EventLog
from ...memo import per_log
from .activity import named
from .judging import FLAGGED
from .scorer import followed
from .signatures import LEAST_HISTORY
from .wording import row_reasons

_IS_FLAGGED = pl.col("score") >= FLAGGED
_NAMES_OFFERED = 1000


@per_log
def entity_table(log: EventLog, column: str) -> pl.DataFrame:
    """`entity`, `cases`, `flagged` (cases) and the highest `score`, which comes first."""
    table = (
        followed(log, column)[0]
        .rows.group_by("entity")
        .agg(
            cases=pl.col("opens").sum(),
            flagged=pl.col("case").filter(_IS_FLAGGED).n_unique(),
            score=pl.col("score").max(),
        )
    )
    return named(table).sort("score", "entity", descending=[True, False])


@per_log
def entity_history(log: EventLog, column: str, entity: str) -> pl.DataFrame:
    """One row for each of the entity's events that opens a case, has an amount or is flagged.

    `typical`, `recent` and `limit` are the long-term level, the short-term level and the edge of
    the band as they stood before it. `typical_gap` and `recent_gap` are the same for `gap`.
    """
    judged = followed(log, column)[0]
    rows = judged.rows.filter(pl.col("entity") == entity)
    if rows.is_empty():
        raise not_found(column, entity, entity_table(log, column)["entity"].head(_NAMES_OFFERED))
    rows = rows.filter(pl.col("opens") | pl.col("amount").is_not_null() | _IS_FLAGGED)
    reasons = row_reasons(judged, column, rows.filter(_IS_FLAGGED)["row"])
    is_own = pl.col("history") >= LEAST_HISTORY
    amounts = judged.amounts.select("row", "typical", "recent", "limit", "distance", is_own=is_own)
    paces = judged.paces.select("row", "gap", typical_gap="typical", recent_gap="recent")
    table = rows.select(
        "row",
        "case",
        case_id=log.case_ids.gather(rows["case"]),
        time=pl.col("clock").cast(pl.Int64).cast(pl.Datetime("us")),
        score="score",
        flagged=_IS_FLAGGED,
        amount="amount",
        currency=pl.col("currency").cast(pl.String),
    )
    for part in (
        amounts,
        paces,
        reasons.group_by("row").agg(reasons=pl.col("sentence").str.join(" ")),
    ):
        table = table.join(part, "row", "left", maintain_order="left")
    return table.drop("row").fill_nan(None)
