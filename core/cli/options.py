"""A command's shared options become a request, and that a log."""

import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import cached_property, wraps
from pathlib import Path
from typing import Any

from rich.console import Console

from ..amounts import varying_amount_notice
from ..conditions.filtering import Filters, in_scope
from ..conditions.vocabulary import load_filters
from ..log import EventLog
from ..progress import Progress
from ..reading.folders import with_folders_opened
from ..reading.guess import MissingRoleError
from ..reading.headings import words
from ..reading.importer import import_log
from ..reading.report import ImportReport
from ..reading.settings import ReadSettings
from ..reading.sources import Source, sources_of
from ..settings_files import read_settings_file
from . import output
from .database import DatabaseOptions
from .labels import NO_LABEL_OPTIONS, LabelOptions
from .parameters import FILES, LABELS, SETTINGS, shared_parameters

_CASE_ID = re.compile(r"(case|trace) ?(id|key|no|number|concept name)?")


@dataclass(frozen=True)
class Request:
    """What a command was asked to read."""

    paths: list[Path]
    settings: ReadSettings
    cases: Path | None
    filters: Filters
    labels: LabelOptions = NO_LABEL_OPTIONS
    extract: Source | None = None  # a database's rows, whose temporary file is the only path

    @cached_property
    def sources(self) -> list[Source]:
        """The paths, with what is known of where they came from."""
        return [self.extract] if self.extract else with_folders_opened(sources_of(self.paths))


def takes_request(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's first parameter, a `Request`, by LOG and the shared options."""
    return with_shared_options(command, skipped=1, call=command, log_is_needed=False)


def reads_log(command: Callable[..., None], *, or_table: bool = False) -> Callable[..., None]:
    """The same for a first parameter `log`. Parameters `report` and `request` may follow it,
    and `whole`, the log before `--filters`.
    """
    parameters = inspect.signature(command).parameters
    extras = [name for name in parameters if name in ("report", "request", "whole")]

    def call(request: Request, **own: Any) -> None:
        try:
            whole, log, report = _read(request)
        except MissingRoleError:
            if not or_table or request.settings.activity or request.settings.steps:
                raise
            output.notice("No steps were found, so each row is read as a case (--rows-are-cases).")
            request = replace(request, settings=replace(request.settings, rows_are_cases=True))
            whole, log, report = _read(request)
            names = map(words, log.attributes.columns)
            if not log.roles.case and any(map(_CASE_ID.fullmatch, names)):
                raise  # its case ids repeat, so each amount would count several times
        available = {"report": report, "request": request, "whole": whole}
        command(log, *(available[name] for name in extras), **own)

    return with_shared_options(command, skipped=1 + len(extras), call=call, log_is_needed=True)


def reads_log_or_table(command: Callable[..., None]) -> Callable[..., None]:
    """The same for a command that needs no steps: a plain table opens with one case a row."""
    return reads_log(command, or_table=True)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Shows what is being done, if a person is watching."""
    with Console(stderr=True).status("") as status:
        yield lambda done, doing: status.update(f"{doing} ({done:.0%})")


def extracted(database: DatabaseOptions) -> Source | None:
    """The database's rows, if the command was given one. Their file lasts as long as they do."""
    if database.database is None:
        return None
    with terminal_progress() as progress:
        source = database.extract(progress)
    output.notice(source.origin.partition("\n")[0])
    return source


def announce(log: EventLog, report: ImportReport) -> None:
    output.notice(f"Columns: {report.roles_in_words() or 'no roles'}.")
    for text in (*report.notices, varying_amount_notice(log)):
        output.notice(text)


def _read(request: Request) -> tuple[EventLog, EventLog, ImportReport]:
    with terminal_progress() as progress:
        log, report = import_log(
            request.sources, request.settings, cases=request.cases, progress=progress
        )
    announce(log, report)
    log = request.labels.apply(log, request.sources, report)
    scope = in_scope(log, request.filters)
    for condition, left in zip(request.filters, scope.remainders, strict=True):
        output.notice(f"Filter: {condition}. Left: {left}.")
    return log, scope.log, report


def with_shared_options(
    command: Callable[..., None], *, skipped: int, call: Callable[..., None], log_is_needed: bool
) -> Callable[..., None]:
    @wraps(command)
    def run(**given: Any) -> None:
        paths = given.pop("log") or []
        database = DatabaseOptions(*(given.pop(field.name) for field in fields(DatabaseOptions)))
        database.check(paths, log_is_needed=log_is_needed)
        cases, mapping, filters = (given.pop(name) for name in FILES)
        saved = ReadSettings.from_toml(read_settings_file(mapping)).to_dict() if mapping else {}
        chosen = {name: given.pop(name) for name in SETTINGS}
        chosen = {name: value for name, value in chosen.items() if value not in (None, False)}
        labels = LabelOptions(**{name: given.pop(name) for name in LABELS if name in given})
        if labels.label_file:  # --label then names a column of that file
            labels = replace(labels, file_column=chosen.pop("label", None))
        read = (*paths, cases, mapping, filters, labels.label_file)
        output.inputs.update(path.resolve() for path in read if path)
        settings = ReadSettings.from_dict(saved | chosen)
        scope = load_filters(filters) if filters else ()
        extract = extracted(database)
        paths = [extract.path] if extract else paths
        request = Request(paths, settings, cases, scope, labels, extract)
        output.inputs.update(source.path.resolve() for source in request.sources)
        call(request, **given)

    own = list(inspect.signature(command, eval_str=True).parameters.values())[skipped:]
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [*(p.replace(kind=keyword) for p in own), *shared_parameters(log_is_needed)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
