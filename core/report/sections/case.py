"""One case, for a workpaper about it alone."""

import numpy as np
import polars as pl

from ...maps import discover_map
from ...mining.case import one_case
from ...writing.step_table import DURATIONS, step_table
from ..contents import Section, Table, headed
from ..work import Work
from .maps import picture
from .review import (
    CASE_HEADINGS,
    CASE_LOOKS,
    CASE_WORDED,
    case_rows,
    history_rows,
    long_case_notice,
    reviewed_rows,
)

_PRINTED_STEPS = 500
_PRINTED_COLUMNS = (
    *("Step", "Reason", "Activity", "Performer", "Time", "Amount", "Source file", "Source row"),
)


def case_section(work: Work, case_id: str) -> Section:
    log, review = work.log, work.review
    index = log.case_index(case_id)
    place = np.array([index])
    row = (reviewed_rows if index in review.cases else case_rows)(work, place)
    reasons = review.ranking.evidence(case_id)
    numbered = "\n".join(f"{n}. {text}" for n, text in enumerate(reasons["sentence"], start=1))
    looks = {name: look for name, look in CASE_LOOKS.items() if name != "Reasons"}
    facts = headed(row.with_columns(reasons=pl.lit(numbered)), CASE_HEADINGS).row(0, named=True)
    hits = headed(work.hits.table(place), {"rule": "Rule", "evidence": "Evidence"})
    steps = step_table(log, index, reasons["events"].to_list())[: work.recipe.steps_a_case]
    short = steps.select(name for name in _PRINTED_COLUMNS if name in steps)
    units = {name: f"{name} (seconds)" for name in DURATIONS if f"{name} (seconds)" not in steps}
    history = history_rows(tuple(entry for entry in review.history if entry.case_id == case_id))
    history = history.drop("Case", "Undoes", "Entry", strict=False)
    statements = [
        f"This case ranks {facts['Rank']:,} of the {log.n_cases:,} in scope."
        + ("" if index in review.cases else " It has no verdict yet.")
    ]
    if rules := work.hits.rules:
        statements.append(f"Rules checked: {len(rules)}. Rules that hit it: {hits.height}.")
    statements += filter(None, [long_case_notice(work, place)])
    route = picture("Its route", discover_map(one_case(log, index)))
    return Section(
        "The case",
        tuple(statements),
        (
            Table.of_facts("The case", facts, looks, worded=CASE_WORDED),
            Table.of("Rule hits", hits, worded=["Evidence"]),
            Table.of("Steps", short, printed=_PRINTED_STEPS, looks=CASE_LOOKS, worded=CASE_WORDED),
            Table.of(
                "Steps with all columns",
                steps.rename(units, strict=False),
                printed=0,
                worded=CASE_WORDED,
            ),
            Table.of("Review history", history, looks=CASE_LOOKS),
        ),
        (route,) if steps.height > 1 else (),
    )
