"""The largest input that is read. docs/reading.md and docs/databases.md state the figures."""

import os

from ..errors import InputError
from ..formatting import duration, number

GB = 1 << 30
MAX_FILE_BYTES = 8 * GB  # as given, and unpacked
MAX_PACKING_RATIO = 200  # real logs pack 5 to 60 times
PACKING_RATIO_FROM_BYTES = 100 << 20
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVE_FILES = 1_000
MAX_NESTING = 100
MAX_COLUMNS = 2_000
MAX_CELLS = 1_000_000_000
MAX_LINE_BYTES = 16 << 20
MAX_QUERY_CHARACTERS = 100_000
USUAL_QUERY_SECONDS = 600


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"The file is larger than the limit of {MAX_FILE_BYTES // GB} GB. "
            "Export a shorter period or fewer columns."
        )


def check_unpacked_size(unpacked: int, packed: int) -> None:
    if unpacked > max(PACKING_RATIO_FROM_BYTES, packed * MAX_PACKING_RATIO):
        raise InputError(
            f"The file unpacks to more than {MAX_PACKING_RATIO} times its size, which is past the "
            "limit. If it really is a log, unpack it yourself and load the result."
        )
    check_size(unpacked)


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise too_deep()


def too_deep() -> InputError:
    return InputError(
        f"The file nests its values past the limit of {MAX_NESTING} levels. "
        "Export it again without nested attributes."
    )


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The file has more than the limit of {MAX_COLUMNS:,} columns. "
            "Export only the columns that you need."
        )
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The file has more than the limit of {MAX_CELLS:,} cells. "
            "Export a shorter period or fewer columns."
        )


def query_seconds() -> float:
    return _setting("CASETRAIL_SQL_SECONDS", usual=USUAL_QUERY_SECONDS, most=86_400)


def query_bytes() -> int:
    most = MAX_FILE_BYTES >> 20
    return int(_setting("CASETRAIL_SQL_MEGABYTES", usual=most, most=most) * (1 << 20))


def query_too_slow() -> InputError:
    return InputError(
        f"The query was stopped at the limit of {duration(query_seconds())}. Nothing was read. "
        "Select a shorter period or fewer columns, or raise CASETRAIL_SQL_SECONDS."
    )


def check_query_size(size: int, most_bytes: int, cells: int) -> None:
    if size > most_bytes or cells > MAX_CELLS:
        limit = (
            f"{number(most_bytes / (1 << 20))} MB" if size > most_bytes else f"{MAX_CELLS:,} cells"
        )
        raise InputError(
            f"The query was stopped because its rows pass the limit of {limit}. Nothing was read. "
            "Select a shorter period or fewer columns."
        )


def _setting(name: str, *, usual: float, most: float) -> float:
    try:
        value = float(os.environ.get(name) or usual)
    except ValueError:
        value = 0
    if not 0.001 <= value <= most:
        raise InputError(f"{name} takes a number above 0 and up to {most}.")
    return value
