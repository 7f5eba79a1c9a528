"""Exact medians and quantiles of values that are spread over partitions, in two passes.

The first counts the values in bands. The second fetches only the bands that hold a wanted rank.
"""

from collections.abc import Callable

import polars as pl

from ..log import EventLog
from .log import PartitionedLog

Values = Callable[[EventLog], pl.DataFrame]  # `group`, `value`, and a `band` that rises with it

SIZE = pl.col("size")  # of the group, for saying which ranks are wanted


def values_at_ranks(log: PartitionedLog, values: Values, **ranks: pl.Expr) -> pl.DataFrame:
    """A row a `group`: its `size`, and its value at each of `ranks`, which count from 0."""
    bands = _added(log.gather(_count_bands, values, doing="Counting the times"), "band")
    bands = bands.with_columns(size=pl.col("count").sum().over("group"), before=_before("group"))
    wanted = bands.filter(pl.any_horizontal(map(_holds, ranks.values())))
    asked = wanted.select("group", "band")
    found = _added(
        log.gather(_count_values, values, asked, doing="Finding medians"), "band", "value"
    )
    found = found.join(wanted.drop("count"), on=["group", "band"], maintain_order="left")
    found = found.with_columns(before=pl.col("before") + _before("group", "band"))
    picks = {name: pl.col("value").filter(_holds(rank)).first() for name, rank in ranks.items()}
    return found.group_by("group").agg(SIZE.first(), **picks)


def _holds(rank: pl.Expr) -> pl.Expr:
    return (pl.col("before") <= rank) & (rank < pl.col("before") + pl.col("count"))


def _before(*within: str) -> pl.Expr:
    return pl.col("count").cum_sum().over(within) - pl.col("count")


def _added(counts: list[pl.DataFrame], *keys: str) -> pl.DataFrame:
    added = pl.concat(counts).group_by("group", *keys).agg(pl.col("count").cast(pl.Int64).sum())
    return added.sort("group", *keys)


def _count_bands(log: EventLog, values: Values) -> pl.DataFrame:
    return values(log).group_by("group", "band").len("count")


def _count_values(log: EventLog, values: Values, bands: pl.DataFrame) -> pl.DataFrame:
    within = values(log).join(bands, on=["group", "band"], how="semi")
    return within.group_by("group", "band", "value").len("count")
