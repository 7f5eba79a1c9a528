"""Conditions that look across cases are decided on all partitions, then used on each alone."""

from dataclasses import replace

import polars as pl

from ..arrays import run_starts
from ..conditions.condition import Condition
from ..conditions.decided import Decided, Decisions
from ..conditions.logic import Combination
from ..conditions.routes import Incomplete, VariantFrequency, ends_of_sample, never_reaches
from ..conditions.windows import GROUP, Windowed
from ..log import EventLog
from .joining import case_order
from .log import Own, PartitionedLog
from .routes import cases_on_route, route_totals

_NO_EVIDENCE = pl.lit(None, pl.String)


def decided(log: PartitionedLog, condition: Condition) -> Own:
    """For each partition, a condition that needs no other."""
    if isinstance(condition, Combination):
        parts = [decided(log, part).values for part in condition.conditions]
        run = log.cluster.run
        return Own({n: run(_combined, condition, *(p[n] for p in parts)) for n in log.parts})
    if isinstance(condition, Windowed):
        return Own(log.each(_by_windows, condition, _window_hits(log, condition)))
    if isinstance(condition, VariantFrequency):
        return Own(log.each(_by_variants, condition, route_totals(log)))
    if isinstance(condition, Incomplete) and not condition.ends:
        return Own(log.each(_by_ends, condition, log.cluster.run(ends_of_sample, log.sample())))
    return Own(dict.fromkeys(log.parts, condition))


def _combined(whole: Combination, *parts: Condition) -> Condition:
    return replace(whole, conditions=parts)


def _window_hits(log: PartitionedLog, condition: Windowed) -> Own:
    cluster = log.cluster
    entries = log.each(_entries, condition, Own({number: number for number in log.parts}))
    groups = cluster.regroup(list(entries.values()), pl.struct(GROUP).hash(), len(log.parts))
    hits = [cluster.run(_hits, group, condition) for group in groups]
    return Own(dict(enumerate(cluster.regroup(hits, pl.col("part"), max(log.parts) + 1))))


def _entries(part: EventLog, condition: Windowed, number: int) -> pl.DataFrame:
    return condition.entries(part).with_columns(part=pl.lit(number))


def _hits(entries: pl.DataFrame, condition: Windowed) -> pl.DataFrame:
    """Each case's first entry that meets the condition, among whole groups."""
    entries = entries[case_order(entries["case_id"])].with_columns(case=pl.col("case_id").rle_id())
    facts = condition.found(entries)
    is_first = run_starts(entries["case"].to_numpy()[facts["row"]])
    facts = {name: values[is_first] for name, values in facts.items()}
    hits = entries.select("part", "case_id", "step")[facts["row"]]
    return hits.with_columns(
        evidence=condition.told(entries, facts) if hits.height else _NO_EVIDENCE
    )


def _by_windows(part: EventLog, condition: Windowed, hits: pl.DataFrame) -> Decided:
    firsts = hits.sort("step").unique("case_id", keep="first")
    return _decided(condition, firsts.select("case_id", "evidence", holds=True))


def _by_variants(part: EventLog, condition: VariantFrequency, totals: pl.DataFrame) -> Decided:
    counts = cases_on_route(part, totals)
    table = {"holds": condition.holds(counts), "evidence": condition.sentences(counts)}
    return _decided(condition, pl.DataFrame({"case_id": part.case_ids, **table}))


def _by_ends(part: EventLog, condition: Incomplete, ends: tuple[str, ...]) -> Decided:
    table = pl.DataFrame({"case_id": part.case_ids, "holds": never_reaches(part, ends)})
    return _decided(condition, table.with_columns(evidence=_NO_EVIDENCE))


def _decided(condition: Condition, table: pl.DataFrame) -> Decided:
    return Decided(condition, Decisions(table), exclude=condition.exclude)
