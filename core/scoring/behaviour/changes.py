"""Days on which an entity's amounts or pace moved to another level and stayed there."""

import numpy as np
import polars as pl

from ...arrays import Floats, Ints, Mask, run_starts
from ...log import EventLog
from ...memo import per_log
from .activity import entity_cases, named

_FEWEST = 6  # values on each side
_LEAST_STRENGTH = 6.0  # a t statistic, set high because the best of all splits is tested
_LEAST_FACTOR = 1.5
_LEAST_SPREAD = 0.05
_ROUNDS = 3  # of splitting each part again


@per_log
def find_changes(log: EventLog, column: str) -> pl.DataFrame:
    """`entity`, `day`, `measure`, `currency`, `before`, `after` and `strength`, strongest first.

    `measure` is "amount", or "gap" between cases in seconds. Levels are geometric means.
    """
    cases = entity_cases(log, column)
    amounts = cases.filter(pl.col("amount") > 0).with_columns(value="amount")
    if log.roles.currency:
        amounts = amounts.sort(pl.col("entity").to_physical(), "currency", maintain_order=True)
    same = pl.col("entity") == pl.col("entity").shift()
    gaps = cases.with_columns(value=pl.col("time").diff() / 1e6, currency=pl.lit(""))
    # Once the log's last case has begun, the work only runs out, and everyone seems to slow down.
    is_supplied = pl.col("time") <= pl.lit(pl.Series(log.case_starts).fill_nan(None).max())
    gaps = gaps.filter(same & (pl.col("value") > 0) & is_supplied)
    found = pl.concat([_changes(amounts, "amount"), _changes(gaps, "gap")])
    return named(found).sort("strength", "entity", "day", descending=[True, False, False])


def _changes(table: pl.DataFrame, measure: str) -> pl.DataFrame:
    """Binary segmentation, of all entities at once."""
    opens = run_starts(table["entity"].to_physical().to_numpy())
    opens |= run_starts(table["currency"].rle_id().to_numpy())
    values, strength = np.log(table["value"].to_numpy()), np.zeros(table.height)
    may_split = run_starts(table["time"].to_numpy())  # tied cases have no order
    for _ in range(_ROUNDS if table.height else 0):
        at, t = _best_splits(values, opens, may_split)
        opens[at], strength[at] = True, t
    part = np.cumsum(opens) - 1
    levels = np.exp(np.bincount(part, values) / np.bincount(part))
    at = np.flatnonzero(strength)
    return (
        table[at]
        .select("entity", "day", measure=pl.lit(measure), currency="currency")
        .with_columns(before=levels[part[at] - 1], after=levels[part[at]], strength=strength[at])
    )


def _best_splits(values: Floats, opens: Mask, may_split: Mask) -> tuple[Ints, Floats]:
    firsts, part = np.flatnonzero(opens), np.cumsum(opens) - 1
    sizes = np.bincount(part)
    centred = values - (np.bincount(part, values) / sizes)[part]
    size, left = sizes[part], np.arange(len(values)) - firsts[part]
    before = np.cumsum(centred) - centred  # each part adds up to nothing, so this starts afresh
    balance = np.maximum(left * (size - left), 1) / size
    explained = before**2 / balance
    variance = (np.bincount(part, centred**2)[part] - explained) / np.maximum(size - 2, 1)
    t = np.sqrt(explained / np.maximum(variance, _LEAST_SPREAD**2))
    t *= may_split & (left >= _FEWEST) & (size - left >= _FEWEST)
    is_best = (t == np.maximum.reduceat(t, firsts)[part]) & (t >= _LEAST_STRENGTH)
    at = np.flatnonzero(is_best & (np.abs(before) / balance >= np.log(_LEAST_FACTOR)))
    at = at[run_starts(part[at])]
    return at, t[at]
