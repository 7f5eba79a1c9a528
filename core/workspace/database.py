"""What people record about a source, in one SQLite file that all its logs share."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any

from ..errors import InputError
from ..permission import require_permission

_WAIT_SECONDS = 20  # for another process to finish writing
_CREATING = Lock()

Parameters = Sequence[object] | Mapping[str, object]


@dataclass(frozen=True)
class Database:
    """Each call has its own connection, so any thread or process may use it.

    `path` comes from `Workspace.database_path`. `schema` holds the `CREATE ... IF NOT EXISTS`
    statements of the tables that the caller uses.
    """

    path: Path
    schema: tuple[str, ...]

    def rows(self, query: str, parameters: Parameters = ()) -> list[Any]:
        """Reading writes nothing, so it still works on a full disk."""
        if not self.path.exists():
            return []
        with self._connection(failure="could not be read") as connection:
            try:
                return connection.execute(query, parameters).fetchall()
            except sqlite3.OperationalError as error:
                if not str(error).startswith("no such table"):  # made by the first write
                    raise
                return []

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block's changes are on the disk when it ends, or none of them."""
        require_permission()
        with self._connection(failure="could not be written, so nothing was saved") as connection:
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("PRAGMA secure_delete = ON")
            # Taking the lock first makes writers queue, where a later upgrade would just fail.
            connection.execute("BEGIN IMMEDIATE")
            for statement in self.schema:
                connection.execute(statement)
            yield connection
            connection.execute("COMMIT")

    @contextmanager
    def _connection(self, *, failure: str) -> Iterator[sqlite3.Connection]:
        try:
            # Opening the file ourselves while SQLite has it open would drop this process's locks.
            with _CREATING:
                if not self.path.exists():
                    self.path.parent.mkdir(mode=0o700, exist_ok=True)
                    self.path.touch(mode=0o600)
            connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)
            with closing(connection):
                yield connection
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # about the statement, not the file
        except (OSError, sqlite3.DatabaseError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(
                f"The workspace's records on this log {failure}: {cause}. {self._remedy(error)}"
            ) from error

    def _remedy(self, error: Exception) -> str:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith("SQLITE_BUSY"):
            return "Another program is using them. Try again in a moment."
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return f"Restore {self.path} from a backup, or move it away to start afresh."
        return "Free some disk space, check that the workspace can be written to, and try again."
