"""Trying to read files, and asking the user where that fails. The open log stays meanwhile."""

import re
from dataclasses import dataclass, replace

import polars as pl
import streamlit as st

from core.errors import ChoiceNeededError, InputError
from core.formatting import quoted
from core.reading.guess import MissingRoleError
from core.reading.importer import preview
from core.reading.settings import ReadSettings
from core.workspace.store import LogEntry, StoredFile, StoredLog, Workspace
from pages.widgets.load.form import column_form
from pages.widgets.navigation import switch_log
from pages.widgets.progress import progress_bar
from pages.widgets.text import plain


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
    """Open the log, or remember what stands in the way. Either way the page starts over."""
    workspace = Workspace.default()
    try:
        with progress_bar() as progress:
            stored = workspace.read(
                attempt.files, attempt.settings, case_file=attempt.case_file, progress=progress
            )
    except InputError as error:
        rows = None if isinstance(error, ChoiceNeededError) else _first_rows(workspace, attempt)
        if rows is None and not isinstance(error, ChoiceNeededError):
            workspace.forget(attempt.files)
        error = error.with_traceback(None)  # its frames hold the whole table
        st.session_state["problem"] = _Problem(attempt, error, rows, st.query_params.get("log"))
        st.rerun()
    reopen(stored)


def reopen(entry: LogEntry) -> None:
    st.session_state.pop("problem", None)
    for key in ("load tab", "last load tab"):
        st.session_state.pop(key, None)
    st.session_state["database turn"] = st.session_state.get("database turn", 0) + 1
    switch_log(entry.id)
    st.rerun()


def without_options(message: str) -> str:
    """A message of the command line's, for people who have none."""
    return re.sub(r" \(--[a-z-]+\)", "", message)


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
        st.warning(plain(f"{name}: {without_options(cause)} Check the columns below."))
        st.dataframe(problem.rows, height=215, placeholder="")
        if settings := column_form(problem.rows.columns, attempt.settings, attempt.settings):
            read(replace(attempt, settings=settings))
    else:
        st.error(plain(without_options(str(error))))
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
