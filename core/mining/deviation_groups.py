"""The rare cases, grouped by the deviations that they share."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Ints
from ..log import EventLog
from .deviations import Deviation, named
from .group_figures import group_figures
from .variants import find_variants

SAYS = ("kind", "activity", "other")  # the columns of `classify` that make a deviation


@dataclass(frozen=True, eq=False)
class DeviationGroups:
    """Groups are numbered from the most cases down. A case is in one for each of its deviations."""

    log: EventLog
    codes: pl.DataFrame  # the SAYS of each group
    figures: pl.DataFrame  # those of `group_figures`, and `variants`
    members: pl.DataFrame  # `group` and `case`, sorted

    def __len__(self) -> int:
        return self.codes.height

    def deviation(self, group: int) -> Deviation:
        return named(self.log.activities, *self.codes.row(group))

    def deviations(self) -> list[Deviation]:
        return [named(self.log.activities, *row) for row in self.codes.iter_rows()]

    def cases(self, group: int) -> Ints:
        first, end = np.searchsorted(self.members["group"].to_numpy(), [group, group + 1])
        return self.members["case"].to_numpy()[first:end]


def group_deviations(log: EventLog, found: pl.DataFrame, *, of: int) -> DeviationGroups:
    """`found` has a `case` and the SAYS of one of its deviations in each row."""
    shared = (
        found.group_by(SAYS)
        .agg(pl.col("case").unique().sort())
        .sort(pl.col("case").list.len(), *SAYS, descending=[True, False, False, False])
    )
    members = shared.select("case").with_row_index("group").explode("case")
    members = members.cast({"group": pl.Int64})
    groups, cases = members["group"].to_numpy(), members["case"].to_numpy()
    variants = (
        members.with_columns(variant=find_variants(log).of_case[cases])
        .group_by("group", maintain_order=True)
        .agg(variants=pl.col("variant").n_unique())
    )
    figures = group_figures(log, groups, cases, n_groups=shared.height, of=of)
    figures = figures.with_columns(variants["variants"])
    return DeviationGroups(log, shared.select(SAYS), figures, members)
