"""The way in: files or a data frame, and settings, give a log and its import report."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

import polars as pl

from ..amounts import varying_amount_notice
from ..errors import InputError
from ..log import EventLog
from ..progress import Progress, unwatched
from .case_ids import join_cases
from .formats.typed import table_of
from .guess import guess_details, guess_structure
from .interpret import SAMPLE_ROWS, interpret
from .report import ImportReport
from .settings import ReadSettings
from .sources import Source, sources_of
from .stack import read_files
from .table import Table, as_text

if TYPE_CHECKING:
    import pandas as pd

File: TypeAlias = str | PathLike[str] | Source
Origin: TypeAlias = "File | Sequence[File] | pd.DataFrame | pl.DataFrame"


class ImportNotice(UserWarning):
    """Something in the file was left out or assumed."""


def read_log(
    source: Origin,
    mapping: ReadSettings | None = None,
    *,
    cases: "Origin | None" = None,
    **settings: Any,
) -> EventLog:
    """Read one file, several files as one log, or a data frame.

    Keyword arguments are the fields of `ReadSettings`, and override `mapping`. `cases` is a table
    with one row a case. What was left out or assumed is raised as `ImportNotice` warnings.

    >>> import pandas as pd
    >>> read_log(pd.DataFrame({"Order": ["1", "1"], "Step": ["Approve", "Pay"]}), case="Order")
    <EventLog: 1 case, 2 events>
    """
    log, report = import_log(source, mapping, cases=cases, **settings)
    for notice in filter(None, (*report.notices, varying_amount_notice(log))):
        warnings.warn(notice, ImportNotice, stacklevel=2)
    return log


def import_log(
    source: Origin,
    mapping: ReadSettings | None = None,
    *,
    cases: "Origin | None" = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> tuple[EventLog, ImportReport]:
    """`read_log`, with the account of every row in place of warnings."""
    asked = ReadSettings.from_dict((mapping.to_dict() if mapping else {}) | settings)
    progress(0.05, "Reading the file")
    return import_table(_table(source, asked), _case_table(cases, asked), asked, progress)


def import_table(
    table: Table, case_table: Table | None, asked: ReadSettings, progress: Progress = unwatched
) -> tuple[EventLog, ImportReport]:
    progress(0.5, "Finding the columns")
    table, case_table = without_ignored(table, case_table, asked.ignore)
    settled = guess_structure(table, asked)
    if case_table is not None:
        table = join_cases(table, case_table, settled)
    progress(0.6, "Putting the events in order")
    return interpret(table, asked, guess_details(table, settled))


def preview(source: Origin, settings: ReadSettings, cases: "Origin | None" = None) -> pl.DataFrame:
    """The first rows as text, to choose columns from where the import could not."""
    cells = _table(source, settings).cells.head(SAMPLE_ROWS)
    columns = {values.name: as_text(values) for values in cells}
    if case_table := _case_table(cases, settings):
        unjoined = pl.repeat(None, cells.height, dtype=pl.String, eager=True)
        columns = columns | dict.fromkeys(case_table.cells.columns, unjoined) | columns
    return pl.DataFrame(columns)


def _table(source: Origin, settings: ReadSettings) -> Table:
    if isinstance(source, str | PathLike | Source | Sequence):
        return read_files(sources_of(source), settings)
    if isinstance(source, pl.DataFrame):
        return table_of(source)
    # Polars leaves the index out, where a frame often has its times or its case ids.
    if named := [n for n in source.index.names if n is not None and n not in source.columns]:
        source = source.reset_index(named)
    mixed = {name: "string" for name, kind in source.dtypes.items() if kind.name == "object"}
    try:
        return table_of(pl.from_pandas(source.astype(mixed)))
    except ValueError as error:
        raise InputError(f"The data frame cannot be read: {error}") from error


def _case_table(cases: "Origin | None", settings: ReadSettings) -> Table | None:
    return None if cases is None else _table(cases, replace(settings, sheet=settings.case_sheet))


def without_ignored(
    table: Table, cases: Table | None, ignore: tuple[str, ...]
) -> tuple[Table, Table | None]:
    for name in ignore:
        try:
            table = replace(table, cells=table.cells.drop(table.column(name)))
        except InputError:
            if cases is None:
                raise
            cases = replace(cases, cells=cases.cells.drop(cases.column(name)))
    return table, cases
