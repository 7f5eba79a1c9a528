"""The way in. The driver is optional and slow to import, so it is loaded on first use."""

import re
import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

from ...errors import InputError
from ...formatting import counted, day, quoted, shortened
from ...progress import Progress, unwatched
from .. import limits
from ..formats.extract import extract_heading
from ..sources import Source
from .connections import browser_sql_is_on, connection_named, without_passwords

if TYPE_CHECKING:
    from .session import Session


@dataclass(frozen=True)
class Offer:
    """What a connection offers to someone who does not hold its password."""

    tables: tuple[str, ...]
    why_no_sql: str | None


def from_database(
    connection: str,
    *,
    table: str | None = None,
    query: str | None = None,
    trusted: bool = True,
    progress: Progress = unwatched,
) -> Source:
    """The rows of a table or query as they are now, to give wherever a log's file is taken.

    They are kept in a private temporary file for as long as the result is in use. Pass
    `trusted=False` for a query from someone who does not hold the connection's password.
    """
    if (table is None) == (query is None):
        raise InputError("Name either a table (--table) or a query (--query) to read.")
    _check_text(table or query or "")
    progress(0, "Connecting to the database")
    with _session(connection) as session:
        from .catalog import relation_named
        from .copying import copy_rows
        from .statement import statement_for

        connection = connection.lower()
        if query is None:
            relation = relation_named(session, table or "")
            query, name = relation.select_all, f"{relation.name} in {connection}"
            subject, quotation = f"The table {shortened(relation.label, 140)}", ""
        elif not trusted and (reason := _why_no_sql(session)):
            raise InputError(reason)
        else:
            name, subject = f"Query on {connection}", "The query"
            quotation = f"\n{without_passwords(query.strip())}"
        statement, now = statement_for(session, query), datetime.now(UTC)
        with _private_folder() as folder:
            path = folder / re.sub(r"[^\w. -]", "_", name)
            with path.open("wb", buffering=1 << 20) as file:
                file.write(extract_heading(statement.columns, 0))
                rows = copy_rows(session, statement, file, progress)
                file.seek(0)
                file.write(extract_heading(statement.columns, rows))
            if not rows:
                raise InputError(f"{subject} gave no rows. Check it, and the account's rights.")
    source = Source(
        path,
        path.name,
        origin=f"{subject} gave {counted(rows, 'row')} through the connection {quoted(connection)} "
        f"on {day(now)} at {now:%H:%M} UTC, {statement.order}.{quotation}",
    )
    weakref.finalize(source, shutil.rmtree, folder, ignore_errors=True)
    return source


def offer_of(connection: str) -> Offer:
    with _session(connection) as session:
        from .catalog import relations

        return Offer(tuple(one.label for one in relations(session)), _why_no_sql(session))


def _why_no_sql(session: "Session") -> str | None:
    from .catalog import power_beyond_reading

    if not browser_sql_is_on():
        return "Queries are turned off in this dashboard. Choose a table or view."
    if power := power_beyond_reading(session):
        return (
            f"Queries are off for this connection, because its account {power}. Choose a table or "
            "view, or ask for an account that can only read."
        )
    return None


@contextmanager
def _session(name: str) -> Iterator["Session"]:
    connection = connection_named(name)
    try:
        from .session import read_only
    except ImportError as error:
        raise InputError(
            'Reading from a database needs its driver. Run pip install "psycopg[binary]".'
        ) from error
    with read_only(connection) as session:
        yield session


def _check_text(text: str) -> None:
    if not text.strip():
        raise InputError("The table's name or the query is empty.")
    if len(text) > limits.MAX_QUERY_CHARACTERS:
        raise InputError(
            f"The query is longer than the limit of {limits.MAX_QUERY_CHARACTERS:,} characters. "
            "Make it a view, and read that."
        )
    if re.search("[\0\ud800-\udfff]", text):  # the driver would cut it short at a zero
        raise InputError("The table's name or the query is not plain text. Save it as UTF-8.")


@contextmanager
def _private_folder() -> Iterator[Path]:
    """It stays only if all goes well."""
    folder = Path(mkdtemp(prefix="casetrail-"))
    try:
        yield folder
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise InputError(
                f"The rows could not be kept in the temporary folder: {error.strerror}. Free some "
                "disk space, or set TMPDIR to another folder."
            ) from error
        raise
