"""Reviewers' verdicts and outcomes, as a history that is only ever added to.

It belongs to the source and the case column, so it outlasts filters, a changed mapping and a new
scorer. When a method that writes returns, its entry is on the disk.
"""

from collections.abc import Iterable
from dataclasses import asdict, fields, replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from sqlite3 import Connection
from typing import Any
from uuid import uuid4

from ..errors import InputError
from ..formatting import quoted
from ..log import EventLog
from ..reading.importer import File
from ..reading.report import ImportReport
from .database import Database
from .history import Entry, Outcome, Standings, Verdict, in_force, person, standings
from .store import StoredLog, Workspace

_FIELDS = [field.name for field in fields(Entry)]
SCHEMA = (
    """CREATE TABLE IF NOT EXISTS review_history (
    case_column TEXT NOT NULL, id TEXT NOT NULL, case_id TEXT NOT NULL, reviewer TEXT NOT NULL,
    at TEXT NOT NULL, verdict TEXT, outcome TEXT, undoes TEXT, note TEXT NOT NULL,
    asks_second_opinion INTEGER NOT NULL, error_amount REAL, evidence TEXT NOT NULL,
    origin TEXT NOT NULL, PRIMARY KEY (case_column, id))""",
    "CREATE INDEX IF NOT EXISTS review_history_by_case ON review_history (case_column, case_id)",
    *(
        f"CREATE TRIGGER IF NOT EXISTS review_history_no_{change} BEFORE {change} "
        "ON review_history BEGIN SELECT RAISE(ABORT, 'The history is only added to'); END"
        for change in ("update", "delete")
    ),
)
_INSERT = (
    f"INSERT INTO review_history (case_column, {', '.join(_FIELDS)}) "
    f"VALUES (:case_column, :{', :'.join(_FIELDS)}) ON CONFLICT DO NOTHING"
)
_SELECT = f"SELECT {', '.join(_FIELDS)} FROM review_history WHERE case_column = ?"


class Verdicts:
    """What reviewers have recorded about the cases of one stored log."""

    def __init__(self, workspace: Workspace, stored: StoredLog) -> None:
        self._database = Database(workspace.database_path(stored), SCHEMA)
        self._case_column = stored.case_key
        self._log = stored.log

    @classmethod
    def of_files(
        cls, workspace: Workspace, files: Iterable[File], log: EventLog, report: ImportReport
    ) -> "Verdicts":
        """For a log that was read outside the workspace. Its files are known by their content."""
        return cls(workspace, StoredLog(**vars(workspace.entry_of(files)), log=log, report=report))

    def history(self) -> tuple[Entry, ...]:
        """Every entry, oldest first, with those that were undone."""
        return _read(self._database, self._case_column, self.version())[0]

    def standings(self) -> Standings:
        """Where each reviewed case stands. Some may be outside the log as it is now read."""
        return _read(self._database, self._case_column, self.version())[1]

    def version(self) -> str:
        """Changes whenever the history does."""
        last = "SELECT rowid, id FROM review_history ORDER BY rowid DESC LIMIT 1"
        return str(self._database.rows(last))

    def record(
        self,
        case_id: str,
        verdict: Verdict,
        *,
        reviewer: str,
        note: str = "",
        asks_second_opinion: bool = False,
    ) -> Entry:
        """Takes the place of this reviewer's earlier verdict on the case, if there is one."""
        self._log.case_index(case_id)
        with self._database.transaction() as database:
            return self._add(
                database,
                case_id,
                reviewer,
                verdict=verdict,
                note=note.strip(),
                asks_second_opinion=asks_second_opinion,
            )

    def record_outcome(
        self,
        case_id: str,
        outcome: Outcome,
        *,
        reviewer: str,
        error_amount: float | None = None,
        evidence: str = "",
        note: str = "",
    ) -> Entry:
        """What came of following up a key item. Takes the place of its earlier outcome."""
        if outcome == "cleared" and error_amount:
            raise InputError("A cleared item has no error. Remove the amount, or confirm the item.")
        with self._database.transaction() as database:
            standing = standings(self._of_case(database, case_id)).get(case_id)
            if standing is None or not standing.is_key_item:
                raise InputError(
                    f"Case {quoted(case_id)} is not a key item, so it has no outcome. "
                    "Give it that verdict first."
                )
            return self._add(
                database,
                case_id,
                reviewer,
                outcome=outcome,
                error_amount=error_amount,
                evidence=evidence.strip(),
                note=note.strip(),
            )

    def last_verdict(self, reviewer: str) -> Entry | None:
        """The reviewer's latest verdict that was given here and has not been undone."""
        own = (
            entry
            for entry in reversed(in_force(self.history()))
            if entry.verdict and not entry.origin and person(entry.reviewer) == person(reviewer)
        )
        return next(own, None)

    def undo(self, entry: Entry, *, reviewer: str) -> None:
        """Adds an entry that withdraws this one, so that what it replaced counts again."""
        if person(entry.reviewer) != person(reviewer):
            raise InputError(f"Only {quoted(entry.reviewer)} can undo that. Give your own verdict.")
        with self._database.transaction() as database:
            standing = in_force(self._of_case(database, entry.case_id))
            if any(other.id == entry.id for other in standing):
                self._add(database, entry.case_id, reviewer, undoes=entry.id)

    def append(self, entries: Iterable[Entry], *, origin: str) -> int:
        """Adds history from elsewhere, all or nothing, and says how many entries were new.

        Pass another review's `history()`, or all the entries of some of its cases. Each keeps its
        id, reviewer and time, and takes its place by that time. One whose id is already here is
        skipped, so appending twice, or there and back, adds nothing. `origin` says where they come
        from, and goes on those that have none yet; leave it empty to restore a review as it was.
        """
        rows = [self._row(replace(entry, origin=entry.origin or origin)) for entry in entries]
        with self._database.transaction() as database:
            return max(database.executemany(_INSERT, rows).rowcount, 0)

    def _add(self, database: Connection, case_id: str, reviewer: str, **content: Any) -> Entry:
        # A clock that was set back must not put a change of mind before what it changes.
        after = (e.time + timedelta(microseconds=1) for e in self._of_case(database, case_id))
        at = max([datetime.now(UTC), *after]).astimezone(UTC).isoformat(timespec="microseconds")
        name = " ".join(reviewer.split())
        entry = Entry(id=uuid4().hex, case_id=case_id, reviewer=name, at=at, **content)
        database.execute(_INSERT, self._row(entry))
        return entry

    def _of_case(self, database: Connection, case_id: str) -> list[Entry]:
        return _entries(
            database.execute(f"{_SELECT} AND case_id = ?", [self._case_column, case_id])
        )

    def _row(self, entry: Entry) -> dict[str, object]:
        return {"case_column": self._case_column, **asdict(entry)}


@lru_cache(maxsize=4)
def _read(
    database: Database, case_column: str, version: str
) -> tuple[tuple[Entry, ...], Standings]:
    history = tuple(_entries(database.rows(_SELECT, [case_column])))
    return history, standings(history)


def _entries(rows: Iterable[Any]) -> list[Entry]:
    return sorted(map(_entry, rows), key=lambda entry: (entry.time, entry.id))


def _entry(row: Iterable[Any]) -> Entry:
    named = dict(zip(_FIELDS, row, strict=True))
    return Entry(asks_second_opinion=bool(named.pop("asks_second_opinion")), **named)
