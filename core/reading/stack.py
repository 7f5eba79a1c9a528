"""Any number of files, packed or not, as one table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from ..errors import InputError
from ..formatting import listed, quoted
from .folders import with_folders_opened
from .formats.detect import read_table
from .headings import suggests
from .limits import check_shape
from .settings import ReadSettings
from .sources import Source, check_file, unpacked
from .table import Table, as_text


def read_files(sources: Sequence[Source], settings: ReadSettings) -> Table:
    if not sources:
        raise InputError("No file was given. Name the log to read.")
    with TemporaryDirectory(prefix="casetrail-") as scratch:
        files: list[Source] = []
        for source in with_folders_opened(sources):
            check_file(source)
            with naming(source):
                files += unpacked(source, Path(scratch))
        refuse_copies(files)
        tables = []
        for file in files:
            with naming(file):
                tables.append(read_table(file, settings))
    names = tuple(file.name for file in files)
    return replace(tables[0] if len(tables) == 1 else stacked(tables, names), files=names)


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Errors say which file they are about."""
    try:
        yield
    except InputError as error:
        error.args = (f"{source.name}: {error}",)
        raise
    except OSError as error:
        raise InputError(f"{source.name} cannot be read: {error.strerror or error}.") from error


def refuse_copies(files: list[Source]) -> None:
    sizes = [file.path.stat().st_size for file in files]
    times = Counter(sizes)
    seen: dict[str, Source] = {}
    for file, size in zip(files, sizes, strict=True):
        if times[size] > 1:
            digest = file.sha256()
            if digest in seen:
                raise InputError(
                    f"{seen[digest].name} and {file.name} are the same file, so every event would "
                    "count twice. Leave one out."
                )
            seen[digest] = file


def stacked(tables: list[Table], names: tuple[str, ...]) -> Table:
    spelling: dict[str, str] = {}
    for table in tables:
        for column in table.cells.columns:
            spelling.setdefault(column.casefold(), column)
    frames = [_respelled(table.cells, spelling) for table in tables]
    columns = list(dict.fromkeys(column for frame in frames for column in frame.columns))
    check_shape(sum(frame.height for frame in frames), len(columns))
    notices = [notice for table in tables for notice in table.notices]
    for name, frame, table in zip(names, frames, tables, strict=True):
        missing = [column for column in columns if column not in frame.columns]
        notices += _about_missing(name, missing, is_fixed_layout=not table.known_roles)
    mixed = [c for c in columns if len({f[c].dtype for f in frames if c in f.columns}) > 1]
    frames = [f.with_columns(as_text(f[c]) for c in mixed if c in f.columns) for f in frames]
    return Table(
        pl.concat(frames, how="diagonal"),
        pl.concat(
            table.origin.with_columns(source_file=pl.lit(position, pl.UInt16))
            for position, table in enumerate(tables)
        ),
        sheet=tables[0].sheet,
        notices=tuple(dict.fromkeys(notices)),
        point_columns=frozenset.intersection(*(table.point_columns for table in tables)),
        list_columns=frozenset.union(*(table.list_columns for table in tables)),
        point_is_usual=all(table.point_is_usual for table in tables),
        known_roles=tables[0].known_roles,
        cases_without_events=sum((table.cases_without_events for table in tables), ()),
    )


def _respelled(cells: pl.DataFrame, spelling: dict[str, str]) -> pl.DataFrame:
    for column in cells.columns:
        if spelling[column.casefold()] not in cells.columns:
            cells = cells.rename({column: spelling[column.casefold()]})
    return cells


def _about_missing(file: str, missing: list[str], *, is_fixed_layout: bool) -> list[str]:
    roles = ("case", "activity", "timestamp", "amount") if is_fixed_layout else ("activity",)
    needed = [column for column in missing if any(suggests(role, column) for role in roles)]
    if needed:
        raise InputError(
            f"The files cannot be read as one log: {file} lacks {listed(map(quoted, needed))}. "
            "Give the files the same headings. If one has a row for each case, load it as the "
            "case table (--cases)."
        )
    return [f"{file} lacks {listed(map(quoted, missing))}, so those stay empty."] if missing else []
