"""Variants across partitions: equal routes are sent to the same worker to be counted."""

import numpy as np
import polars as pl

from ..arrays import Ints, ranges
from ..log import EventLog
from ..mining.variants import find_variants
from .cluster import Held
from .joining import codes_among
from .log import Own, PartitionedLog


def count_variants(log: PartitionedLog) -> int:
    counts = [log.cluster.run(_distinct, table) for table in _by_route(log)]
    return sum(log.cluster.fetch(counts, "Counting the variants"))


def route_totals(log: PartitionedLog) -> Own:
    """For each partition, its variants with their `cases` in the whole log."""
    totals = [log.cluster.run(_totals, table) for table in _by_route(log)]
    return Own(dict(enumerate(log.cluster.regroup(totals, pl.col("part"), max(log.parts) + 1))))


def cases_on_route(part: EventLog, totals: pl.DataFrame) -> Ints:
    return totals.sort("variant")["cases"].to_numpy()[find_variants(part).of_case]


def _by_route(log: PartitionedLog) -> list[Held[pl.DataFrame]]:
    routes = log.each(_routes, log.activities, Own({number: number for number in log.parts}))
    return log.cluster.regroup(list(routes.values()), pl.col("route").hash(), len(log.parts))


def _routes(part: EventLog, activities: tuple[str, ...], number: int) -> pl.DataFrame:
    variants = find_variants(part)
    lengths = part.case_lengths[variants.first_case]
    steps = codes_among(part, activities)[ranges(part.bounds[variants.first_case], lengths)]
    table = pl.DataFrame({"variant": np.repeat(np.arange(len(variants)), lengths), "route": steps})
    routes = table.group_by("variant", maintain_order=True).agg("route")
    return routes.with_columns(cases=variants.n_cases, part=pl.lit(number))


def _distinct(routes: pl.DataFrame) -> int:
    return routes["route"].n_unique()


def _totals(routes: pl.DataFrame) -> pl.DataFrame:
    totals = routes.group_by("route").agg("part", "variant", pl.col("cases").sum())
    return totals.drop("route").explode("part", "variant")
