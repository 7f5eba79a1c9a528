"""Filters and rules on a partitioned log."""

from dataclasses import replace

import polars as pl

from ..audit.rules.hits import hits_among
from ..audit.rules.rule import Rule, Rules, as_rules
from ..conditions.condition import Condition
from ..conditions.filtering import Filters, check_filters, nothing_left
from ..log import EventLog
from .deciding import decided
from .joining import case_order, with_ids
from .log import Own, PartitionedLog
from .witness import witness


def scopes(log: PartitionedLog, filters: Filters) -> list[PartitionedLog]:
    """The log, and what is left of it after each filter in turn."""
    if filters:
        check_filters(witness(log, filters), filters)
    left = [log]
    for number, condition in enumerate(filters):
        left.append(left[-1].changed(_filtered, decided(left[-1], condition), doing="Filtering"))
        if not left[-1].parts:
            raise nothing_left(filters, number)
    return left


def merged_hits(whole: PartitionedLog, scope: PartitionedLog, rules: Rules) -> pl.DataFrame:
    """As `Hits.table`. The rules see all the steps of each case in the scope."""
    examples = witness(whole, (rule.condition for rule in as_rules(rules)))
    for rule in rules:
        rule.check(examples)
    log = whole
    if scope is not whole:
        log = replace(whole, parts={number: whole.parts[number] for number in scope.parts})
        log = log.changed(_with_cases_of, Own(scope.parts), doing="Filtering")
    conditions = [decided(log, rule.condition) for rule in rules]
    names = [rule.name for rule in rules]
    hits = pl.concat(log.gather(_hits, names, *conditions, doing="Checking the rules"))
    by_case = hits[case_order(hits["case_id"])]
    return by_case.sort(pl.col("rule").cast(pl.Enum(names)), maintain_order=True)


def _filtered(part: EventLog, condition: Condition) -> EventLog:
    return condition.apply(part, condition.cases(part))


def _with_cases_of(part: EventLog, scope: EventLog) -> EventLog:
    return with_ids(part, scope.case_ids)


def _hits(part: EventLog, names: list[str], *conditions: Condition) -> pl.DataFrame:
    return hits_among(part, tuple(map(Rule, names, conditions))).table()
