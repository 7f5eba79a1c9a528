"""What a method caught of the schemes that were planted."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from ...formatting import counted, percent
from ...intervals import wilson_interval
from .schemes import SCHEMES

if TYPE_CHECKING:
    import pandas as pd

CAVEAT = (
    "Planted schemes are artificial: each is one clear change that is rare in this log. Real fraud "
    "can be subtler, so these shares are not the share of real fraud that the list would hold."
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Planting:
    """`plants` has a row for each planted case.

    Its columns are `scheme`, `case_id`, `change`, `rank_before`, `rank` (among the cases without a
    scheme), `caught`, `named` and `first_reason`.
    """

    method: str
    seed: int
    n_cases: int
    top: int
    rounds: int  # copies of the log that were fitted
    most_at_once: int  # planted cases in one copy
    plants: pl.DataFrame
    not_planted: dict[str, str]  # scheme -> why

    def __repr__(self) -> str:
        return f"<Planting: {self}>"

    def __str__(self) -> str:
        if self.plants.is_empty():
            return "No scheme could be planted in this log."
        caught, planted = int(self.plants["caught"].sum()), self.plants.height
        return (
            f"{caught:,} of {counted(planted, 'planted case')} ({percent(caught / planted)}) "
            f"reached the top {self.top:,} of {self.n_cases:,}, "
            f"in copies of the log that each had a few. Chance would give {percent(self.chance)}."
        )

    @property
    def chance(self) -> float:
        return self.top / self.n_cases

    def by_scheme(self) -> pl.DataFrame:
        """Counts of cases, and the `share` caught with its 95% interval from `low` to `high`."""
        table = self.plants.group_by("scheme", maintain_order=True).agg(
            planted=pl.len(),
            caught=pl.col("caught").sum(),
            there_before=(pl.col("rank_before") <= self.top).sum(),
            named=pl.col("named").sum(),
        )
        low, high = wilson_interval(table["caught"].to_numpy(), table["planted"].to_numpy())
        return table.select(
            "scheme",
            pl.Series("title", [SCHEMES[name].title for name in table["scheme"]], pl.String),
            "planted",
            "caught",
            share=pl.col("caught") / pl.col("planted"),
            low=pl.Series(low),
            high=pl.Series(high),
            there_before="there_before",
            named="named",
        )

    def table(self) -> "pd.DataFrame":
        """One row a scheme: `by_scheme` as a pandas frame."""
        return self.by_scheme().to_pandas()

    def cases(self) -> "pd.DataFrame":
        """One row a planted case: `plants` as a pandas frame."""
        return self.plants.to_pandas()
