"""Merging another workspace's database into ours, row by row. Its own schema is never adopted."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from ..errors import InputError
from . import marks, review_desk, verdicts
from .database import Database
from .history import Entry

# Every table that holds users' work: its schema, and what happens where both have a row.
TABLES = {
    "review_history": (verdicts.SCHEMA, "DO NOTHING"),
    "review_budgets": (review_desk.SCHEMA, "DO NOTHING"),
    "marks": (
        (marks.TABLE,),
        """DO UPDATE SET status = excluded.status, marked_at = excluded.marked_at,
        note = CASE WHEN instr(excluded.note, note) THEN excluded.note
        ELSE trim(note || ' ' || excluded.note) END WHERE excluded.marked_at > marked_at""",
    ),
}
PASSING = ("review_claims",)  # of no use on another computer


def check_records(path: Path) -> None:
    """Raises if merging would lose something, or let in an entry that cannot be read."""
    for table, rows in _rows(path).items():
        if table not in TABLES:
            raise InputError("The file holds records of an unknown kind. Upgrade Casetrail first.")
        for row in rows if table == "review_history" else ():
            Entry(**{name: value for name, value in row.items() if name != "case_column"})
    merge_records(path, trial := path.with_suffix(".trial"))
    trial.unlink()


def merge_records(path: Path, into: Path) -> int:
    """The number of rows that were new."""
    schema = tuple(statement for statements, _ in TABLES.values() for statement in statements)
    with Database(into, schema).transaction() as database:
        added = 0
        for table, rows in _rows(path).items():
            names = [column[1] for column in database.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(f":{name}" for name in names)
            insert = f"INSERT INTO {table} VALUES ({values}) ON CONFLICT {TABLES[table][1]}"
            changed = max(database.executemany(insert, rows).rowcount, 0)
            added += changed if table != "review_budgets" else 0
        return added


def _rows(path: Path) -> dict[str, list[dict[str, Any]]]:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as database:
        database.row_factory = sqlite3.Row
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: [dict(row) for row in database.execute(f"SELECT * FROM {name}")]
            if name in TABLES
            else []
            for (name,) in tables
            if name not in PASSING
        }
