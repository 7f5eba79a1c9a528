"""How often a rule's hits are findings, among the hits that have a label or a verdict."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ...arrays import Floats
from ...conditions.condition import Condition
from ...features.labels import case_labels
from ...intervals import wilson_interval
from ...log import EventLog
from .hits import Hits, find_hits
from .rule import Rule

if TYPE_CHECKING:
    import pandas as pd


def rule_precision(
    log: EventLog, rules: Iterable[Rule], *, filters: Iterable[Condition] = ()
) -> "pd.DataFrame":
    """`precision_table` by the log's label. For verdicts, pass `label_by_verdicts(...)`."""
    hits = find_hits(log, tuple(rules), tuple(filters))
    return precision_table(hits, case_labels(hits.log)).to_pandas()


def precision_table(hits: Hits, labels: Floats) -> pl.DataFrame:
    """`rule`, `hits`, `judged`, `findings`, and `precision` with a 95% interval `low` to `high`.

    `labels` has 1, 0 or NaN for each case. An unjudged hit counts neither for nor against.
    """
    judged = (hits.marks & ~np.isnan(labels)).sum(axis=1)
    findings = (hits.marks & (labels == 1)).sum(axis=1)
    low, high = wilson_interval(findings, judged)
    counts = {"hits": hits.marks.sum(axis=1), "judged": judged, "findings": findings}
    shares = {"precision": findings / np.maximum(judged, 1), "low": low, "high": high}
    names = pl.Series([rule.name for rule in hits.rules], dtype=pl.String)
    table = pl.DataFrame({"rule": names, **counts, **shares})
    return table.with_columns(pl.when(pl.col("judged") > 0).then(pl.col(name)) for name in shares)
