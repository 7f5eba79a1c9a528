"""Variants: the different sequences of activities that cases follow."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Ints
from ..log import EventLog
from ..memo import per_log

Route = tuple[str, ...]  # the activities of a variant, in order
BETWEEN_STEPS = " → "


@dataclass(frozen=True, eq=False)
class Variants:
    """Variants are numbered from the most common down."""

    of_case: Ints
    n_cases: Ints
    first_case: Ints  # one case that follows each variant

    def __len__(self) -> int:
        return len(self.n_cases)


@per_log
def find_variants(log: EventLog) -> Variants:
    codes = log.activity.astype(np.min_scalar_type(len(log.activities)))
    steps = pl.DataFrame({"case": pl.Series(log.case).set_sorted(), "step": codes})
    traces = steps.group_by("case", maintain_order=True).agg("step")
    groups = (
        traces.group_by("step")
        .agg(cases="case", first=pl.col("case").min(), size=pl.len())
        .sort("size", "first", descending=[True, False])
    )
    n_cases = groups["size"].cast(pl.Int64).to_numpy()
    of_case = np.empty(log.n_cases, dtype=np.int32)
    if log.n_cases:
        of_case[groups["cases"].explode().to_numpy()] = np.repeat(np.arange(len(n_cases)), n_cases)
    return Variants(of_case, n_cases, groups["first"].to_numpy())
