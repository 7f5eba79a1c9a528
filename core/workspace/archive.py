"""A whole workspace as one file, and that file merged into another workspace."""

import json
import re
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..formatting import counted
from ..naming import unused_name
from ..reading.limits import MAX_PACKING_RATIO, PACKING_RATIO_FROM_BYTES
from ..reading.sources import Source
from .documents import DOCUMENT_KINDS, save_document, saved_documents
from .files import publish, staged
from .merged_runs import open_run
from .records import check_records, merge_records
from .store import FORMAT_VERSION, Workspace

MAX_FILES = 100_000
_MARKER = "workspace.json"
_PART = r"[0-9a-z][0-9a-z_.-]{0,80}"
_STORED_PATH = re.compile(
    rf"sources/[0-9a-f]{{64}}|databases/[0-9a-f]{{64}}\.sqlite|logs/[0-9a-f]{{12}}(/{_PART}){{1,3}}"
    rf"|({'|'.join(DOCUMENT_KINDS)})/[0-9a-f]{{16}}\.json|models(/{_PART}){{1,2}}"
    rf"|merged/[0-9a-f]{{12}}/{_PART}"
)
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, sqlite3.Error),
    *(LookupError, TypeError, ValueError),
)
_NOT_A_WORKSPACE = (
    "The file is not a whole Casetrail workspace, and nothing was imported. Export it again from "
    "the Load page."
)


@dataclass(frozen=True)
class Imported:
    logs: int  # that were not here before
    records: int  # verdicts, outcomes and marks that were not here before

    def __str__(self) -> str:
        records = counted(self.records, "verdict, outcome or mark", "verdicts, outcomes and marks")
        return f"Imported {counted(self.logs, 'new log')} and {records}."


def export_workspace(workspace: Workspace, file: IO[bytes]) -> None:
    """Everything in it, source files included. Reviewing may go on meanwhile."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MARKER, json.dumps({"format": FORMAT_VERSION}))
        for name, path in _stored_files(workspace.root):
            if path.suffix == ".sqlite":
                archive.writestr(name, _snapshot(path))
            else:
                archive.write(path, name)


def import_workspace(workspace: Workspace, file: IO[bytes]) -> Imported:
    """Adds what is new, and removes nothing. Importing a file twice changes nothing more."""
    with staged(workspace.root) as folder:
        other = _unpacked(file, folder)
        new_logs = [entry.id for entry in other.entries() if not workspace.has(entry.id)]
        workspace.mark_format()
        for path in list(other.root.glob("sources/*")):
            _adopt(path, workspace.root / "sources" / path.name)
        records = sum(
            merge_records(path, workspace.root / "databases" / path.name)
            for path in sorted(other.root.glob("databases/*"))
        )
        for log_id in new_logs:
            publish(other.log_folder(log_id), workspace.log_folder(log_id))
        for name, path in _stored_files(other.root):
            if name.startswith(("logs/", "models/", "merged/")):
                _adopt(path, workspace.root / name)
        _merge_documents(other, workspace)
    return Imported(len(new_logs), records)


def _stored_files(root: Path) -> list[tuple[str, Path]]:
    names = ((path.relative_to(root).as_posix(), path) for path in sorted(root.rglob("*")))
    return [(name, path) for name, path in names if _STORED_PATH.fullmatch(name) and path.is_file()]


def _snapshot(path: Path) -> bytes:
    with (
        closing(sqlite3.connect(path, timeout=20)) as live,
        closing(sqlite3.connect(":memory:")) as copy,
    ):
        live.backup(copy)
        return copy.serialize() if path.stat().st_size else b""


def _unpacked(file: IO[bytes], folder: Path) -> Workspace:
    """Everything is checked here, before any of it is used."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _check_size(members, folder)
            with archive.open(_MARKER) as marker:
                (folder / _MARKER).write_bytes(marker.read(1000))
            other = Workspace(folder)  # refuses a newer format, before its unknown files
            for member in members:
                if member.filename != _MARKER and not _STORED_PATH.fullmatch(member.filename):
                    raise InputError(_NOT_A_WORKSPACE)
                archive.extract(member, folder)
        for path in folder.glob("sources/*"):
            if Source.of(path).sha256() != path.name:
                raise InputError(_NOT_A_WORKSPACE)
        for path in folder.glob("logs/*"):
            stored = other.open(path.name)
            files = filter(None, (*stored.files, stored.case_file))
            if stored.id != path.name or not all(other.source(f).path.is_file() for f in files):
                raise InputError(_NOT_A_WORKSPACE)
        for path in folder.glob("merged/*"):
            if open_run(other, path.name).id != path.name:
                raise InputError(_NOT_A_WORKSPACE)
        for path in folder.glob("databases/*"):
            check_records(path)
        for kind in DOCUMENT_KINDS:
            saved_documents(other, kind)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(_NOT_A_WORKSPACE) from error
    return other


def _check_size(members: list[zipfile.ZipInfo], folder: Path) -> None:
    size = sum(member.file_size for member in members)
    packed = sum(member.compress_size for member in members)
    if len(members) > MAX_FILES or size > max(PACKING_RATIO_FROM_BYTES, packed * MAX_PACKING_RATIO):
        raise InputError(
            f"The file holds more than the limit of {MAX_FILES:,} files, or unpacks to more than "
            f"{MAX_PACKING_RATIO} times its size. Nothing was imported."
        )
    if size > shutil.disk_usage(folder).free:
        raise InputError(f"Importing it needs {size / 1e6:,.0f} MB. Free some disk space first.")


def _adopt(path: Path, target: Path) -> None:
    if not target.exists():
        for parent in reversed(target.parents[:3]):
            parent.mkdir(mode=0o700, exist_ok=True)
        publish(path, target)


def _merge_documents(other: Workspace, workspace: Workspace) -> None:
    for kind in DOCUMENT_KINDS:
        ours = saved_documents(workspace, kind)
        for name, text in saved_documents(other, kind).items():
            if text not in (ours[own] for own in ours if own.startswith(name)):
                save_document(workspace, kind, unused_name(name, ours), text)
