"""One read-only transaction that is never committed, and its errors in the user's words."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeAlias

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from ...errors import InputError
from ...formatting import quoted, shortened
from .. import limits
from .connections import Connection, without_passwords

Session: TypeAlias = psycopg.Connection[tuple[Any, ...]]

_DEFAULTS = {"connect_timeout": "10", "keepalives_idle": "30", "application_name": "casetrail"}
_LOCK_SECONDS = 30
# The same values are written the same way, however the server or the account is set up.
_SPELLING = {
    "TimeZone": "UTC",
    "DateStyle": "ISO",
    "IntervalStyle": "iso_8601",
    "extra_float_digits": "3",
    "bytea_output": "hex",
}
# The driver's own messages name the host and the account, so none is passed on.
_LOGIN_FAILURES = {
    "password|authentication|role .* (does not exist|not permitted)": (
        "The server refused the user name or password."
    ),
    "pg_hba|permission denied": "The server does not let this account in from this computer.",
    "database .* does not exist": "The server has no database of that name.",
    "too many|slots are reserved": "The server has no connection to spare.",
    "SSL|certificate": "An encrypted connection could not be agreed.",
    "timeout": "The server did not answer in time.",
}


@contextmanager
def read_only(connection: Connection) -> Iterator[Session]:
    """Closing without a commit also undoes what a read-only transaction lets through."""
    try:
        with closing(_connected(connection)) as session:
            session.read_only = True
            waits = {"statement_timeout": limits.query_seconds(), "lock_timeout": _LOCK_SECONDS}
            settings = _SPELLING | {
                name: f"{seconds * 1000:.0f}" for name, seconds in waits.items()
            }
            for setting in settings.items():
                session.execute("SELECT pg_catalog.set_config(%s, %s, true)", setting)
            try:
                yield session
            finally:
                if session.info.transaction_status == psycopg.pq.TransactionStatus.ACTIVE:
                    with suppress(psycopg.Error):  # or the server would go on working for nobody
                        session.cancel_safe(timeout=5)
        return
    except psycopg.Error as error:
        problem = refusal(error.sqlstate, error.diag.message_primary, error.diag.message_hint)
    raise problem  # out here, so that it does not carry the driver's error, and that the login


def refusal(state: str | None, message: str | None, hint: str | None) -> InputError:
    """What the server's error code and message mean for someone who is loading a log."""
    if state == "08P01":
        return InputError("The query has a placeholder such as $1. Write its value in its place.")
    if not state or not message or state.startswith(("08", "57P")):
        return InputError("The connection to the database was lost. Nothing was read. Try again.")
    if state == "57014" and "timeout" in message:
        return limits.query_too_slow()
    if state == "55P03":
        return InputError("Another program has locked the table. Try again when it has finished.")
    said = " ".join(filter(None, [f"{shortened(message, 300).rstrip('.')}.", hint]))
    if state == "25006" or re.search("multiple commands|data-modifying|INTO is not", message):
        return only_reading()
    return InputError(f"The database refused the query: {without_passwords(said)}")


def only_reading() -> InputError:
    return InputError("Casetrail only reads. Give one SELECT statement that changes nothing.")


def _connected(connection: Connection) -> Session:
    keywords = _keywords(connection)
    try:
        return psycopg.connect(**keywords, prepare_threshold=None)
    except (psycopg.Error, UnicodeError) as error:
        causes = (text for sign, text in _LOGIN_FAILURES.items() if re.search(sign, str(error)))
        cause = next(causes, "The server could not be reached, or is not running.")
    raise InputError(
        f"The connection {quoted(connection.name)} failed. {cause} Check its settings."
    )


def _keywords(connection: Connection) -> dict[str, Any]:
    url = re.sub(r"^(postgres(?:ql)?)\+\w+://", r"\1://", connection.url.strip())  # SQLAlchemy's
    with suppress(psycopg.Error, UnicodeError):  # these quote what they could not parse
        given = conninfo_to_dict(make_conninfo(url, **connection.keywords))
        host, port = str(given.get("host", "")), str(given.get("port", ""))
        # After an unescaped @ or / in a password, part of the login would be looked up as a host.
        if "@" not in host[1:] and re.fullmatch("[0-9,]*", port):
            return _DEFAULTS | given | {"client_encoding": "UTF8"}
    raise InputError(
        f"The settings of the connection {quoted(connection.name)} cannot be read. Only "
        "PostgreSQL is supported, as postgresql://USER:PASSWORD@HOST:PORT/DATABASE. In a password "
        "there, write @ as %40, / as %2F and % as %25."
    )
