"""A folder of Parquet files, as Spark, Dask and data warehouses write one table."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from ..formatting import quoted
from .formats.typed import parquet_shape
from .sources import Source, check_is_file

MAX_FILES = 50_000
_SUFFIXES = (".parquet", ".parq", ".pq")
_VERSIONED = {"_delta_log": "Delta Lake", ".hoodie": "Hudi"}


def with_folders_opened(sources: Iterable[Source]) -> list[Source]:
    return [file for one in sources for file in (_files(one.path) if one.path.is_dir() else [one])]


def _files(folder: Path) -> list[Source]:
    """In the order of their names, with 2 before 10: tied times keep this order."""
    try:
        names = [path.relative_to(folder) for path in _paths_in(folder, set())]
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from error
    if others := [name for name in names if name.suffix.lower() not in _SUFFIXES]:
        raise InputError(
            f"{folder} is a folder, which is read as one log if all its files are Parquet. "
            f"{quoted(min(others).as_posix())} is not. Move it out, or name the files to read."
        )
    if len(names) > MAX_FILES:
        raise InputError(f"{folder} holds more than the limit of {MAX_FILES:,} files. Join some.")
    files = [Source(folder / name, name.as_posix()) for name in sorted(names, key=_natural)]
    if not (filled := [file for file in files if _has_rows(file)]):
        raise InputError(f"{folder} is a folder with no rows in Parquet files. Check the path.")
    return filled


def _paths_in(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Not `rglob`, which silently passes over linked folders and those that it may not open."""
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.name in _VERSIONED:
            raise InputError(
                f"{folder} is a {_VERSIONED[path.name]} table, whose files also hold rows that "
                "were since changed or deleted. Export its current rows as plain Parquet."
            )
        if path.name.startswith(("_", ".")):
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in seen:
            yield from _paths_in(path, seen)


def _has_rows(file: Source) -> bool:
    check_is_file(file)
    try:
        return parquet_shape(file)[0] > 0
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error


def _natural(name: Path) -> list[str | int]:
    parts = re.split(r"([0-9]+)", name.as_posix())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]
