"""The small TOML files that users write or save: mappings, filters and rules."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from .errors import InputError

MAX_BYTES = 1 << 20


def read_settings_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error


def parse_toml(content: bytes, what: str) -> dict[str, Any]:
    if len(content) > MAX_BYTES:
        raise InputError(f"{what} is larger than the limit of 1 MB.")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{what} is not UTF-8 text. Save it again as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{what} is not valid TOML: {error}.") from error


def parse_tables(content: bytes, kind: Literal["filter", "rule"]) -> list[Any]:
    """The `[[kind]]` tables of a file, which may hold both kinds."""
    document = parse_toml(content, f"The {kind} file")
    tables = document.get(kind)
    unknown = document.keys() - {"filter", "rule"}
    if unknown or not tables or not isinstance(tables, list):
        found = f", not {min(unknown)}" if unknown else ""
        raise InputError(f"The {kind} file needs a [[{kind}]] table for each {kind}{found}.")
    return tables
