"""The zip file. One from elsewhere is read by fixed names, within limits, and never unpacked."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import IO, Any

from ..errors import InputError

FORMAT_VERSION = 2
MANIFEST, REPORT, WORKBOOK = "manifest.json", "report.html", "workbook.xlsx"
FINGERPRINTS, LABELS = "row-fingerprints.bin", "label-file.bin"
MOST_BYTES = {
    MANIFEST: 200_000_000,
    REPORT: 50_000_000,
    WORKBOOK: 100_000_000,
    FINGERPRINTS: 1_000_000_000,
    LABELS: 200_000_000,
}
MOST_MEMBERS = 1000
NOT_A_PACK = "The file is not a Casetrail workpaper, or it is damaged. Ask for the zip again."

PackFile = str | PathLike[str] | IO[bytes]


@dataclass(frozen=True)
class Pack:
    version: int  # of the format
    manifest: dict[str, Any]
    members: dict[str, bytes]  # those of `MOST_BYTES` that it has, without the manifest
    strangers: list[str]  # the names of any others, and of second copies


def write_pack(manifest: Mapping[str, Any], members: Mapping[str, bytes], file: IO[bytes]) -> None:
    text = json.dumps(manifest, ensure_ascii=False, allow_nan=False, indent=1)
    contents = {**members, MANIFEST: text.encode()}
    for name, content in contents.items():
        _check_size(name, len(content), "Narrow the scope, or leave out rules with many hits.")
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in contents.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)


def read_pack(file: PackFile) -> Pack:
    if isinstance(file, str | PathLike) and not Path(file).is_file():
        raise InputError(f"The workpaper {file} was not found. Check the path.")
    try:
        members, strangers = _members(file)
        manifest = json.loads(members.pop(MANIFEST), object_pairs_hook=_without_repeats)
        json.dumps(manifest, ensure_ascii=False).encode()  # JSON can hold half a character
        version = manifest["format"]
        if type(version) is not int or version < 1:
            raise ValueError("no format")
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and json each have several errors of their own
        raise InputError(NOT_A_PACK) from error
    if version > FORMAT_VERSION:
        raise InputError(
            f"This workpaper was written by a newer Casetrail, in format {version}; this one "
            f"reads up to format {FORMAT_VERSION}. Update Casetrail to verify it."
        )
    return Pack(version, manifest, members, strangers)


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """No more than its declared size, whatever it unpacks to."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("only these can be unpacked a part at a time")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _members(file: PackFile) -> tuple[dict[str, bytes], list[str]]:
    members, strangers = {}, []
    with zipfile.ZipFile(file) as archive:
        if len(archive.infolist()) > MOST_MEMBERS:
            raise InputError(NOT_A_PACK)
        for member in archive.infolist():
            if member.filename in MOST_BYTES and member.filename not in members:
                _check_size(member.filename, member.file_size, "It was not opened.")
                members[member.filename] = read_member(archive, member)
            else:
                strangers.append(member.filename)
    return members, strangers


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A person would read the first of two values, and JSON the second."""
    values = dict(pairs)
    if len(values) < len(pairs):
        raise ValueError("a name stands twice")
    return values


def _check_size(name: str, size: int, remedy: str) -> None:
    if size > MOST_BYTES[name]:
        raise InputError(
            f"The workpaper's {name} is larger than the limit of {MOST_BYTES[name] / 1e6:,.0f} MB. "
            f"{remedy}"
        )
