"""Streaming a statement's rows out of the server, within the limits on size and time."""

import time
from collections.abc import Callable
from selectors import EVENT_READ, DefaultSelector
from typing import IO

from psycopg.pq import DiagnosticField, ExecStatus
from psycopg.pq.abc import PGconn

from ...formatting import counted
from ...progress import Progress
from .. import limits
from .session import Session, refusal
from .statement import Statement, expected_rows

_TICK_SECONDS = 0.25


def copy_rows(session: Session, statement: Statement, file: IO[bytes], progress: Progress) -> int:
    """Writes the rows as CSV, and returns their number.

    This is psycopg's lower level. Its `copy` cannot report progress, or be stopped from a page,
    while the server is silent.
    """
    expected, server = expected_rows(session, statement), session.pgconn
    began = shown = time.monotonic()
    most_seconds, most_bytes = limits.query_seconds(), limits.query_bytes()
    rows = 0

    def wait() -> None:
        nonlocal shown
        limits.check_query_size(file.tell(), most_bytes, rows * len(statement.columns))
        if (now := time.monotonic()) - began > most_seconds:
            raise limits.query_too_slow()
        if now - shown > _TICK_SECONDS:
            shown, waited = now, counted(round(now - began), "second")
            doing = f"Read {counted(rows, 'row')}" if rows else f"Waiting for the rows: {waited}"
            progress(min(rows / max(expected, 1), 0.99), doing)
        selector.select(_TICK_SECONDS)
        server.consume_input()

    with DefaultSelector() as selector:
        selector.register(server.socket, EVENT_READ)
        server.nonblocking = 0  # so that a long statement is sent whole
        server.send_query_params(f"COPY ({statement.sql}) TO STDOUT (FORMAT csv)".encode(), None)
        _expect(server, ExecStatus.COPY_OUT, wait)
        next_row, write = server.get_copy_data, file.write
        while True:
            size, row = next_row(1)
            if size > 0:
                write(row)
                rows += 1
            elif size == 0:
                wait()
            else:
                break
        _expect(server, ExecStatus.COMMAND_OK, wait)  # a query can fail after its first rows
        server.get_result()
    limits.check_query_size(file.tell(), most_bytes, rows * len(statement.columns))
    return rows


def _expect(server: PGconn, status: ExecStatus, wait: Callable[[], None]) -> None:
    while server.is_busy():
        wait()
    result = server.get_result()
    if result is None or result.status != status:
        parts = (
            DiagnosticField.SQLSTATE,
            DiagnosticField.MESSAGE_PRIMARY,
            DiagnosticField.MESSAGE_HINT,
        )
        said = ((result and result.error_field(part)) or b"" for part in parts)
        raise refusal(*(text.decode(errors="replace") for text in said))
