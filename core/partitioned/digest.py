"""The part of a partitioned log that one machine can show."""

from collections.abc import Iterable

import polars as pl

from ..scoring.methods import DEFAULT_METHOD
from ..scoring.ranking import DEFAULT_SEED
from ..workspace.merged_runs import TOP_CASES, MergedRun, RunEntry
from .graph import merged_graph
from .joining import joined_logs, with_ids
from .log import PartitionedLog
from .ranking import rank_partitioned


def digest(log: PartitionedLog, name: str, notices: Iterable[str]) -> MergedRun:
    ranking = rank_partitioned(log, method=DEFAULT_METHOD, seed=DEFAULT_SEED)
    cases = ranking.order[:TOP_CASES]
    sharers = pl.Series("score", ranking.scores).to_frame().select(pl.len().over("score") - 1)
    top = ranking.table(cases).drop("reasons").with_columns(tied=sharers.to_series().gather(cases))
    reasons = ranking.scored.reasons(cases)
    reasons = reasons.select(
        "sentence",
        pl.col("events").fill_null([]),
        case_id=ranking.log.case_ids.gather(reasons["case"]),
    )
    parts = log.gather(with_ids, top["case_id"], doing="Fetching the top cases")
    entry = RunEntry(
        name=name,
        n_cases=log.n_cases,
        n_events=log.n_events,
        method=ranking.method,
        notices=(*notices, *ranking.notices),
    )
    return MergedRun(entry, merged_graph(log), joined_logs(parts), top, reasons)
