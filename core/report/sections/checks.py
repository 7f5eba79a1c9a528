"""Rules and Benford's law."""

import numpy as np
import polars as pl

from ...amounts import amount_totals, case_amounts
from ...audit.analytics.benford import benford_test
from ...log import EventLog
from ..contents import Section, Table, by_currency, headed
from ..work import Work

_PRINTED_HITS = 10  # of each rule
_HITS = {"rule": "Rule", "case_id": "Case", "evidence": "Evidence"}
_DIGITS = {"digits": "Digits", "cases": "Cases", "expected_cases": "Expected", "z": "Z"}
_BENFORD = (("First digit", 1, 0.0), ("First two digits", 2, 10.0))  # with the smallest amount


def rule_section(work: Work) -> Section:
    hits = work.hits
    if not hits.rules:
        return Section("Rules", ("No rules were checked.",))
    rules = [
        {"Rule": rule.name, "Looks for": str(rule.condition), "Cases": int(marks.sum())}
        | by_currency("Amount", amount_totals(hits.log, marks))
        for rule, marks in zip(hits.rules, hits.marks, strict=True)
    ]
    every = headed(hits.table(), _HITS)
    tables = [
        Table.of("Rules", pl.DataFrame(rules, infer_schema_length=None), worded=["Looks for"])
    ]
    first = every.filter(pl.int_range(pl.len()).over("Rule") < _PRINTED_HITS)
    if first.height < every.height:
        tables.append(
            Table.of(f"First {_PRINTED_HITS} hits of each rule", first, worded=["Evidence"])
        )
    printed = first.height if first.height == every.height else 0
    tables.append(Table.of("Rule hits", every, printed=printed, worded=["Evidence"]))
    statement = "A hit is a case that meets a rule. One case can meet several."
    return Section("Rules", (statement,), tuple(tables))


def benford_section(log: EventLog) -> Section | None:
    amounts = case_amounts(log)
    results = {
        title: benford_test(log, digits=digits, min_amount=smallest)
        for title, digits, smallest in _BENFORD
        if np.any((amounts > 0) & (amounts >= smallest))
    }
    if not results:
        return None
    summary = pl.DataFrame(
        {
            "Test": title,
            "Takes": f"amounts of {one.min_amount:g} or more"
            if one.min_amount
            else "amounts over 0",
            "Amounts": one.n,
            "Mean absolute deviation": one.mad,
            "Conformity": one.conformity,
        }
        for title, one in results.items()
    )
    return Section(
        "Benford's law",
        tuple(dict.fromkeys(caution for one in results.values() for caution in one.cautions)),
        (
            Table.of(
                "Benford's law",
                summary,
                looks={"Mean absolute deviation": "deviation"},
                worded=["Takes"],
            ),
            *(Table.of(t, headed(one.table, _DIGITS), printed=0) for t, one in results.items()),
        ),
    )
