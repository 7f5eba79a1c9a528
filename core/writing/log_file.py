"""A log as a CSV, Parquet or XES file."""

import gzip
import warnings
from io import BytesIO
from os import PathLike
from pathlib import Path, PurePath
from typing import IO, cast

import polars as pl

from ..errors import InputError
from ..log import EventLog
from .csv_file import write_csv
from .event_table import event_table
from .xes_file import write_xes


def write_log(log: EventLog, path: str | PathLike[str]) -> None:
    """Write the log in the format that the file's name ends in, as `casetrail convert` does."""
    content = BytesIO()
    if notice := write_log_to(log, content, Path(path).name):
        warnings.warn(notice, stacklevel=2)
    Path(path).write_bytes(content.getbuffer())


def write_log_to(
    log: EventLog, file: IO[bytes], name: str, case_columns: pl.DataFrame | None = None
) -> str | None:
    """Returns a notice if any text had to be changed."""
    path = PurePath(name.lower())
    if path.suffix == ".gz":
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
            return write_log_to(log, cast(IO[bytes], packed), path.stem, case_columns)
    if path.suffix == ".csv":
        return write_csv(event_table(log, case_columns), file)
    if path.suffix == ".xes":
        return write_xes(log, event_table(log, case_columns), file)
    if path.suffix != ".parquet":
        raise InputError("The output's name must end in .csv, .parquet or .xes.")
    event_table(log, case_columns).write_parquet(file)
    return None
