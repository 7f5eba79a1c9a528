"""The key items, and all else that reviewers recorded."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from ...amounts import case_amounts, case_currencies
from ...arrays import Ints
from ...formatting import counted
from ...workspace.history import Entry
from ...workspace.review_tables import history_table, standing_table
from ...writing.event_table import located_events
from ..contents import Look, Section, Table, headed
from ..work import Work

CASE_LOOKS: Mapping[str, Look] = {
    **{"Score": "score", "Source row": "digits"},
    **{"Time": "time", "Reviewed at": "time", "Reasons": "list", "Rules hit": "list"},
}
CASE_WORDED = ("Reasons", "Time", "Started", "Reviewed at")
CASE_HEADINGS = {
    **{"case_id": "Case", "rank": "Rank", "score": "Score", "amount": "Amount"},
    **{"currency": "Currency", "reasons": "Reasons", "rules": "Rules hit", "verdict": "Verdict"},
    **{"reviewers": "Reviewer", "time": "Reviewed at", "notes": "Notes", "outcome": "Outcome"},
    **{"error_amount": "Error", "evidence": "Evidence", "outcome_note": "Note on the outcome"},
    "outcome_by": "Outcome by",
}
_HISTORY = {
    **{"at": "Time", "reviewer": "Reviewer", "case_id": "Case", "verdict": "Verdict"},
    **{"outcome": "Outcome", "note": "Note", "error_amount": "Error", "evidence": "Evidence"},
    **{"undone": "Undone", "undoes": "Undoes", "id": "Entry", "origin": "Origin"},
}
_STEPS = {
    **{"case_id": "Case", "activity": "Activity", "timestamp": "Time", "resource": "Performer"},
    **{"amount": "Amount", "file": "Source file", "row": "Source row"},
}


def key_item_section(work: Work) -> Section:
    review, log = work.review, work.log
    if not review.cases:
        nothing = "No case in scope has a verdict, so there are no key items."
        return Section("Key items", tuple(filter(None, (nothing, review.notice))))
    reviewed = np.array(sorted(review.cases, key=lambda place: review.ranking.ranks[place]))
    is_key = np.array([review.cases[place].is_key_item for place in reviewed.tolist()])
    rows, tally = reviewed_rows(work, reviewed), review.tally
    keys, others = (headed(rows.filter(marks), CASE_HEADINGS) for marks in (is_key, ~is_key))
    events = np.flatnonzero(np.isin(log.case, reviewed[is_key]))
    if most := work.recipe.steps_a_case:
        events = events[events - log.bounds[log.case[events]] < most]
    steps = headed(located_events(log, work.report.files, events), _STEPS)
    found = f"{counted(tally.key_items, 'key item')} in {counted(tally.reviewed, 'reviewed case')}."
    return Section(
        "Key items",
        tuple(filter(None, (found, review.notice, long_case_notice(work, reviewed[is_key])))),
        (
            Table.of("Key items", keys, layout="cards", looks=CASE_LOOKS, worded=CASE_WORDED),
            Table.of("Steps of key items", steps, printed=0, worded=CASE_WORDED),
            Table.of("Other reviewed cases", others, printed=0, worded=CASE_WORDED),
            Table.of("Review history", history_rows(review.history), printed=0),
        ),
    )


def long_case_notice(work: Work, places: Ints) -> str | None:
    most = work.recipe.steps_a_case
    if most and (count := int((work.log.case_lengths[places] > most).sum())):
        return f"For {counted(count, 'long case')}, only the first {most:,} steps are listed."
    return None


def case_rows(work: Work, places: Ints) -> pl.DataFrame:
    """The ranking's table for these cases, with their amounts and the rules that hit them."""
    rules = ["\n".join(work.hits.names(place)) for place in places.tolist()]
    return work.review.ranking.table(places, between="\n").with_columns(
        amount=pl.Series(case_amounts(work.log)[places], nan_to_null=True),
        currency=case_currencies(work.log).gather(places),
        rules=pl.Series(rules, dtype=pl.String),
    )


def reviewed_rows(work: Work, places: Ints) -> pl.DataFrame:
    standings = standing_table(work.review.cases[place] for place in places.tolist())
    utc = pl.col("time").str.replace(r"T(.*)\+00:00", " $1 UTC")
    return case_rows(work, places).hstack(standings.with_columns(utc))


def history_rows(history: tuple[Entry, ...]) -> pl.DataFrame:
    return headed(history_table(history), _HISTORY)
