"""A review's results as tables."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import UTC

import numpy as np
import polars as pl

from ..amounts import case_amounts, case_currencies
from ..scoring.ranking import Ranking
from .history import VERDICTS, Entry, Standing, in_force, person

_STANDING_SCHEMA = {
    "verdict": pl.String,
    "label": pl.Int64,
    "confidence": pl.Float64,
    "reviewers": pl.String,
    "time": pl.String,
    "notes": pl.String,
    "outcome": pl.String,
    "error_amount": pl.Float64,
    "evidence": pl.String,
    "outcome_note": pl.String,
    "outcome_by": pl.String,
}
_HISTORY_SCHEMA = {
    **dict.fromkeys(("id", "at", "reviewer", "case_id", "verdict", "outcome"), pl.String),
    **dict.fromkeys(("undoes", "note", "evidence", "origin"), pl.String),
    "error_amount": pl.Float64,
    "asks_second_opinion": pl.Boolean,
    "undone": pl.Boolean,
}


def standing_table(standings: Iterable[Standing]) -> pl.DataFrame:
    """One row a case. With `review_` before them, these are the enriched log's columns."""
    table = pl.DataFrame(list(map(_row, standings)), schema=_STANDING_SCHEMA)
    return table.with_columns(pl.col("confidence").fill_nan(None), _blank_as_missing())


def case_list(ranking: Ranking, cases: Mapping[int, Standing]) -> pl.DataFrame:
    """The ranking's table, any amounts and the standings, in the order of the ranking."""
    log = ranking.log
    places = np.array(sorted(cases, key=lambda place: ranking.ranks[place]), dtype=np.int64)
    table = ranking.table(places) if cases else ranking.table(ranking.order[:1]).clear()
    if log.has_amounts:
        table = table.with_columns(
            amount=pl.Series(case_amounts(log)[places], nan_to_null=True),
            currency=case_currencies(log).gather(places),
        )
    return table.hstack(standing_table(cases[place] for place in places.tolist()))


def case_columns(ranking: Ranking, cases: Mapping[int, Standing]) -> pl.DataFrame:
    """What an enriched log gains, with one row for each of the log's cases."""
    rows = np.full(ranking.log.n_cases, np.nan)
    rows[list(cases)] = np.arange(len(cases))
    reviewed = standing_table(cases.values()).select(pl.all().name.prefix("review_"))
    spread = reviewed.select(pl.all().gather(pl.Series(rows, nan_to_null=True).cast(pl.UInt32)))
    return pl.DataFrame({"case_rank": ranking.ranks, "case_score": ranking.scores}).hstack(spread)


def history_table(history: tuple[Entry, ...]) -> pl.DataFrame:
    counts = {entry.id for entry in in_force(history)}
    rows = [asdict(e) | {"undone": not e.undoes and e.id not in counts} for e in history]
    return pl.DataFrame(rows, schema=_HISTORY_SCHEMA).with_columns(_blank_as_missing())


def reviewer_table(cases: Iterable[Standing]) -> pl.DataFrame:
    """How often each reviewer gave each verdict."""
    entries = [entry for case in cases for entry in case.opinions]
    names = {person(entry.reviewer): entry.reviewer for entry in entries}
    counts = Counter((person(entry.reviewer), entry.verdict) for entry in entries)
    return pl.DataFrame(
        {"Reviewer": name, **{v.capitalize(): counts[who, v] for v in VERDICTS}}
        for who, name in sorted(names.items())
    )


def _blank_as_missing() -> pl.Expr:
    return pl.col(pl.String).replace("", None)


def _row(case: Standing) -> dict[str, object]:
    opinions, several = case.opinions, len(case.opinions) > 1
    row: dict[str, object] = {
        "verdict": case.status,
        "label": None if case.label is None else int(case.label),
        "confidence": case.confidence,
        "reviewers": "; ".join(
            f"{entry.reviewer}: {entry.verdict}" if several else entry.reviewer
            for entry in opinions
        ),
        "time": opinions[-1].time.astimezone(UTC).isoformat(timespec="seconds"),
        "notes": "; ".join(
            f"{entry.reviewer}: {entry.note}" if several else entry.note
            for entry in opinions
            if entry.note
        ),
        "outcome": case.outcome,
    }
    if case.outcome and (last := case.follow_up):
        row |= {"error_amount": last.error_amount, "evidence": last.evidence}
        row |= {"outcome_note": last.note, "outcome_by": last.reviewer}
    return row
