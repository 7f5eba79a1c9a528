"""Trying to read files, and asking the user where that fails. The open log stays meanwhile."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

import polars as pl
import streamlit as st

from core.errors import ChoiceNeededError, InputError
from core.formatting import quoted
from core.progress import Progress, unwatched
from core.reading.guess import MissingRoleError
from core.reading.importer import preview
from core.reading.settings import ReadSettings
from core.workspace.store import LogEntry, StoredFile, StoredLog, Workspace
from pages.widgets.load.form import column_form
from pages.widgets.navigation import switch_log
from pages.widgets.text import plain, plain_message
from pages.widgets.work import UnfinishedError, awaited, discard

_READING = "Reading the log"


@dataclass(frozen=True)
class Attempt:
    files: tuple[StoredFile, ...]
    settings: ReadSettings
    case_file: StoredFile | None = None

    @classmethod
    def again(cls, stored: StoredLog, **changes: object) -> "Attempt":
        settings = ReadSettings.from_dict(stored.report.asked.to_dict() | changes)
        return cls(stored.files, settings, stored.case_file)


@dataclass(frozen=True)
class _Problem:
    attempt: Attempt
    error: InputError
    rows: pl.DataFrame | None  # None where the file is no table at all
    open_log: str | None


def read(attempt: Attempt) -> None:
    """The page starts over, with `show_reading` in place of the open log."""
    discard(_READING)
    st.session_state["reading"] = attempt
    st.rerun()


def show_reading() -> bool:
    """Opens the log, or remembers what stands in the way. True while the reading is cancelled."""
    attempt: Attempt | None = st.session_state.get("reading")
    if attempt is None:
        return False
    workspace = Workspace.default()
    try:
        stored = awaited(_READING, _read, workspace.root, attempt)
    except UnfinishedError:
        if st.button("Give up"):
            discard(_READING)
            del st.session_state["reading"]
            workspace.forget(attempt.files)
            st.rerun()
        return True
    except InputError as error:
        del st.session_state["reading"]
        rows = None if isinstance(error, ChoiceNeededError) else _first_rows(workspace, attempt)
        if rows is None and not isinstance(error, ChoiceNeededError):
            workspace.forget(attempt.files)
        error = error.with_traceback(None)  # its frames hold the whole table
        st.session_state["problem"] = _Problem(attempt, error, rows, st.query_params.get("log"))
        st.rerun()
    reopen(stored)


def _read(root: Path, attempt: Attempt, *, progress: Progress = unwatched) -> StoredLog:
    return Workspace(root).read(
        attempt.files, attempt.settings, case_file=attempt.case_file, progress=progress
    )


def reopen(entry: LogEntry) -> NoReturn:
    for key in ("problem", "reading", "load tab", "last load tab"):
        st.session_state.pop(key, None)
    st.session_state["database turn"] = st.session_state.get("database turn", 0) + 1
    switch_log(entry.id)
    st.rerun()


def show_problem() -> bool:
    """True while a question to the user takes the place of the open log."""
    problem: _Problem | None = st.session_state.get("problem")
    if problem is None or problem.open_log != st.query_params.get("log"):
        return False
    attempt, error = problem.attempt, problem.error
    name = quoted(attempt.files[0].name)
    if isinstance(error, ChoiceNeededError):
        _ask(attempt, error, name)
    elif problem.rows is not None:
        cause = error.problem if isinstance(error, MissingRoleError) else str(error)
        st.warning(plain_message(f"{name}: {cause} Check the columns below."))
        st.dataframe(problem.rows, height=215, placeholder="")
        if settings := column_form(problem.rows.columns, attempt.settings, attempt.settings):
            read(replace(attempt, settings=settings))
    else:
        st.error(plain_message(error))
        return False
    if st.button("Cancel"):
        del st.session_state["problem"]
        Workspace.default().forget(attempt.files)
        st.rerun()
    return True


def _ask(attempt: Attempt, question: ChoiceNeededError, name: str) -> None:
    with st.container(border=True):
        st.subheader(plain(f"One question about {name}"), anchor=False)
        answer = st.radio(
            plain(f"{question.problem} Which is right?"),
            list(question.choices),
            index=None,
            format_func=lambda value: plain(question.choices[value]),
        )
        if st.button("Continue", type="primary", disabled=answer is None):
            settings = attempt.settings.to_dict() | {question.setting: answer}
            read(replace(attempt, settings=ReadSettings.from_dict(settings)))


def _first_rows(workspace: Workspace, attempt: Attempt) -> pl.DataFrame | None:
    cases = workspace.source(attempt.case_file) if attempt.case_file else None
    try:
        rows = preview([workspace.source(file) for file in attempt.files], attempt.settings, cases)
    except InputError:
        return None
    return rows if rows.height else None
