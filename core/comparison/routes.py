"""The share of each group's cases that has each step, takes each path, and starts or ends so."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Ints
from ..conditions.on_the_map import condition_of
from ..log import EventLog
from ..memo import per_log
from ..mining.dfg import activity_names
from ..mining.graph import Link
from .groups import Groups
from .occurrences import Occurrences, occurrences, step_occurrences


@dataclass(frozen=True, eq=False)
class Routes:
    """Each table has `activity`, or `source` and `target`, and then the columns of `gap_table`.

    A case counts once, however often it takes a path. The strongest differences come first.
    """

    steps: pl.DataFrame
    paths: pl.DataFrame
    starts: pl.DataFrame
    ends: pl.DataFrame

    def strongest(
        self, most: int, *, besides: Collection[str]
    ) -> list[tuple[str | Link, float, float]]:
        """The steps and paths that differ most, each with its share of either group."""
        rows = pl.concat([self.steps, self.paths], how="diagonal").filter(pl.col("strength") > 0)
        named = pl.col("activity", "source", "target").is_in(list(besides)).fill_null(False)
        rows = rows.filter(~pl.any_horizontal(named))
        rows = rows.sort("strength", descending=True, maintain_order=True).head(most)
        return [
            (
                row["activity"] if row["source"] is None else (row["source"], row["target"]),
                row["first_share"],
                row["second_share"],
            )
            for row in rows.to_dicts()
        ]


@per_log
def compare_routes(log: EventLog, groups: Groups) -> Routes:
    def by_activity(found: Occurrences) -> pl.DataFrame:
        table = found.compared(groups)
        return _named(log, table, activity=table["code"].to_numpy())

    def at(events: Ints) -> Occurrences:
        return occurrences(log, log.case[events], log.activity[events], len(log.activities))

    pairs, found = _path_occurrences(log)
    paths = found.compared(groups)
    source, target = np.divmod(pairs[paths["code"].to_numpy()], len(log.activities))
    return Routes(
        steps=by_activity(step_occurrences(log)),
        paths=_named(log, paths, source=source, target=target),
        starts=by_activity(at(log.bounds[:-1])),
        ends=by_activity(at(log.bounds[1:] - 1)),
    )


def cases_through(log: EventLog, part: str | Link) -> Ints:
    """The cases that have an activity, or that take a path, a start or an end."""
    return np.flatnonzero(condition_of(part).cases(log))


@per_log
def _path_occurrences(log: EventLog) -> tuple[Ints, Occurrences]:
    follows = ~log.is_first[1:]
    pair = (log.activity[:-1].astype(np.int64) * len(log.activities) + log.activity[1:])[follows]
    pairs = pl.Series(pair).unique().sort().to_numpy()
    return pairs, occurrences(log, log.case[1:][follows], np.searchsorted(pairs, pair), len(pairs))


def _named(log: EventLog, table: pl.DataFrame, **codes: Ints) -> pl.DataFrame:
    names = [activity_names(log, each).alias(name) for name, each in codes.items()]
    return table.select(*names, pl.exclude("code")).sort(
        "strength", pl.max_horizontal("^.*_share$"), descending=True, maintain_order=True
    )
