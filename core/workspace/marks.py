"""Stakeholders' marks and notes on variants and deviations.

A mark belongs to the source, the case column and what was marked, so it outlasts filters, a
changed mapping and a new release.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from ..errors import InputError
from ..mining.deviations import Deviation
from ..mining.variants import Route
from .database import Database
from .store import StoredLog, Workspace

Status = Literal["accepted", "follow up", "open"]
Subject = Deviation | Route
STATUSES: tuple[Status, ...] = ("open", "accepted", "follow up")
LONGEST_NOTE = 2000

TABLE = """CREATE TABLE IF NOT EXISTS marks (
    case_column TEXT NOT NULL, subject TEXT NOT NULL,
    status TEXT NOT NULL, note TEXT NOT NULL, marked_at TEXT NOT NULL,
    PRIMARY KEY (case_column, subject))"""
_SAVE = """INSERT INTO marks VALUES (:case_column, :subject, :status, :note, :now)
    ON CONFLICT DO UPDATE SET status = :status, marked_at = :now"""
_DROP_EMPTY = "DELETE FROM marks WHERE status = 'open' AND note = ''"


@dataclass(frozen=True)
class Mark:
    status: Status = "open"
    note: str = ""
    marked_at: str = ""  # ISO 8601, in UTC


class Marks:
    def __init__(self, workspace: Workspace, stored: StoredLog) -> None:
        self._database = Database(workspace.database_path(stored), (TABLE,))
        self._case_column = stored.case_key

    def all(self) -> dict[Subject, Mark]:
        """In the order in which they were first made."""
        rows = self._database.rows(
            "SELECT subject, status, note, marked_at FROM marks WHERE case_column = ? "
            "ORDER BY rowid",
            [self._case_column],
        )
        return {_subject(key): Mark(*mark) for key, *mark in rows}

    def save(self, subject: Subject, status: Status, *, note: str = "") -> None:
        """Replaces the subject's mark. An open one without a note is no mark."""
        if status not in STATUSES:
            raise InputError('A mark is "accepted", "follow up" or "open".')
        if len(note) > LONGEST_NOTE:
            raise InputError(f"A note holds at most {LONGEST_NOTE:,} characters. Shorten it.")
        with self._database.transaction() as database:
            database.execute(f"{_SAVE}, note = :note", self._row(subject, status, note.strip()))
            database.execute(_DROP_EMPTY)

    def change(self, subjects: Iterable[Subject], *, old: Status, new: Status) -> None:
        """Gives `new` to those whose status is `old`. Their notes stay."""
        with self._database.transaction() as database:
            for subject in subjects:
                row = self._row(subject, new, "")
                (status,) = database.execute(
                    "SELECT status FROM marks WHERE case_column = :case_column "
                    "AND subject = :subject",
                    row,
                ).fetchone() or ("open",)
                if status == old:
                    database.execute(_SAVE, row)
            database.execute(_DROP_EMPTY)

    def accepted_variants(self) -> tuple[Route, ...]:
        accepted = (subject for subject, mark in self.all().items() if mark.status == "accepted")
        return tuple(subject for subject in accepted if not isinstance(subject, Deviation))

    def _row(self, subject: Subject, status: Status, note: str) -> dict[str, str]:
        return {
            "case_column": self._case_column,
            "subject": _key(subject),
            "status": status,
            "note": note,
            "now": datetime.now(UTC).isoformat(timespec="seconds"),
        }


def _key(subject: Subject) -> str:
    if isinstance(subject, Deviation):
        return json.dumps(["deviation", subject.kind, subject.activity, subject.other])
    return json.dumps(["variant", *subject])


def _subject(key: str) -> Subject:
    what, *content = json.loads(key)
    return Deviation(*content) if what == "deviation" else tuple(content)
