"""The workspace: a private folder of source files and the logs read from them."""

import hashlib
import json
import os
import re
import shutil
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import IO

import polars as pl
from platformdirs import user_data_path

from ..errors import InputError
from ..log import EventLog
from ..permission import require_permission
from ..progress import Progress, unwatched
from ..reading.importer import File, import_log
from ..reading.report import ImportReport
from ..reading.settings import ReadSettings
from ..reading.sources import Source, check_file, sources_of
from .files import publish, staged
from .log_files import load_log, save_log

FORMAT_VERSION = 1
_ID = re.compile("[0-9a-f]{12}")
_NO_SUCH_LOG = "That log is not in this workspace. Load its file again."
_UNUSED_SOURCE_SECONDS = 3600  # long enough to answer the Load page's questions


class NotStoredError(InputError):
    """No log in the workspace was read from these files."""


@dataclass(frozen=True)
class StoredFile:
    name: str
    sha256: str
    size: int
    # How a database's rows were taken. The same rows, taken again, are the same file.
    origin: str = field(default="", repr=False, compare=False)

    def __post_init__(self) -> None:
        if not re.fullmatch("[0-9a-f]{64}", self.sha256):  # it becomes a path
            raise ValueError("not a SHA-256")


@dataclass(frozen=True, kw_only=True)
class LogEntry:
    """What is known of a stored log without opening it."""

    id: str
    name: str
    files: tuple[StoredFile, ...]
    case_file: StoredFile | None
    stored_at: str
    n_cases: int
    n_events: int
    lifecycle: str

    @cached_property
    def sha256(self) -> str:
        """The source's hash. For several files, the hash of their hashes."""
        hashes = sorted(file.sha256 for file in self.files)
        return hashes[0] if len(hashes) == 1 else _digest(hashes)


@dataclass(frozen=True, kw_only=True, eq=False)
class StoredLog(LogEntry):
    log: EventLog
    report: ImportReport

    @property
    def settings(self) -> ReadSettings:
        return self.report.settled

    @property
    def case_key(self) -> str:
        """What makes a case id mean the same case in two logs of one source."""
        columns, sheet = self.log.roles.case, self.settings.sheet
        if columns and not sheet:
            return json.dumps(columns)
        # Row 7 of the files in another order is another case.
        files = [] if columns else [file.sha256 for file in self.files]
        return json.dumps({"columns": columns, "sheet": sheet, "files": files})


class Workspace:
    def __init__(self, root: str | PathLike[str]) -> None:
        self.root = Path(root).expanduser().absolute()
        marker = self.root / "workspace.json"
        if marker.is_file() and json.loads(marker.read_text())["format"] > FORMAT_VERSION:
            raise InputError(
                "This workspace was written by a newer Casetrail. Upgrade Casetrail to open it, "
                "or set CASETRAIL_WORKSPACE to another folder."
            )

    @classmethod
    def default(cls) -> "Workspace":
        return cls(os.environ.get("CASETRAIL_WORKSPACE") or user_data_path("casetrail", False))

    def add(
        self,
        files: File | Sequence[File],
        settings: ReadSettings | None = None,
        *,
        cases: File | None = None,
        progress: Progress = unwatched,
    ) -> StoredLog:
        """Copy files into the workspace, and read and store them as one log."""
        kept = [self.keep_file(source) for source in sources_of(files)]
        case_file = self.keep_file(Source.of(cases)) if cases else None
        return self.read(kept, settings or ReadSettings(), case_file=case_file, progress=progress)

    def keep_file(self, source: Source) -> StoredFile:
        check_file(source)
        with source.path.open("rb") as content:
            return replace(self.keep_upload(source.name, content), origin=source.origin)

    def keep_upload(self, name: str, content: IO[bytes]) -> StoredFile:
        """Files are stored under their hash, so a name never decides a path."""
        self._forget_unused_sources()
        self.mark_format()
        with staged(self.root) as folder:
            with (folder / "source").open("wb") as copy:
                content.seek(0)
                shutil.copyfileobj(content, copy, 1 << 22)
                size = copy.tell()
            stored = StoredFile(name, Source(folder / "source", name).sha256(), size)
            publish(folder / "source", self.source(stored).path)
        return stored

    def source(self, file: StoredFile) -> Source:
        return Source(self.root / "sources" / file.sha256, file.name, file.origin)

    def read(
        self,
        files: Sequence[StoredFile],
        settings: ReadSettings,
        *,
        case_file: StoredFile | None = None,
        progress: Progress = unwatched,
    ) -> StoredLog:
        """The log that these kept files give with these settings, read once for each release."""
        log_id = _digest([version("casetrail"), repr([*files, case_file]), settings.to_dict()])[:12]
        if self.has(log_id):
            return self.open(log_id)
        log, report = import_log(
            [self.source(file) for file in files],
            settings,
            cases=self.source(case_file) if case_file else None,
            progress=progress,
        )
        name = files[0].name + (f" and {len(files) - 1} more" if len(files) > 1 else "")
        part = report.settled.sheet or settings.object_type
        entry = LogEntry(
            id=log_id,
            name=f"{name}, {part}" if part else name,
            files=tuple(files),
            case_file=case_file,
            stored_at=datetime.now(UTC).isoformat(),
            n_cases=log.n_cases,
            n_events=log.n_events,
            lifecycle=settings.lifecycle,
        )
        progress(0.9, "Storing the log")
        with staged(self.root) as folder:
            (folder / "log").mkdir()
            save_log(folder / "log", log, report)
            (folder / "log" / "entry.json").write_text(json.dumps(asdict(entry)))
            publish(folder / "log", self.log_folder(log_id))
        return StoredLog(**vars(entry), log=log, report=report)

    def has(self, log_id: str) -> bool:
        return bool(_ID.fullmatch(log_id)) and self.log_folder(log_id).is_dir()

    def has_run(self, run_id: str) -> bool:
        """Whether it has this result from a cluster: see `merged_runs`."""
        return bool(_ID.fullmatch(run_id)) and self.run_folder(run_id).is_dir()

    def run_folder(self, run_id: str) -> Path:
        return self.root / "merged" / run_id

    def open(self, log_id: str) -> StoredLog:
        if not self.has(log_id):
            raise InputError(_NO_SUCH_LOG)
        try:
            log, report = load_log(self.log_folder(log_id))
            return StoredLog(**vars(self._entry(log_id)), log=log, report=report)
        except (OSError, ValueError, KeyError, TypeError, pl.exceptions.PolarsError) as error:
            raise InputError(
                "The stored copy of this log is damaged. Delete it and load its file again."
            ) from error

    def entries(self) -> list[LogEntry]:
        """The stored logs, newest first."""
        ids = (path.parent.name for path in self.root.glob("logs/*/entry.json"))
        found = [self._entry(log_id) for log_id in ids if _ID.fullmatch(log_id)]
        return sorted(found, key=lambda entry: entry.stored_at, reverse=True)

    def entry_of(self, files: Iterable[File]) -> LogEntry:
        """The newest log that was read from this content, with its files in the order given."""
        sources = sources_of(list(files))
        for source in sources:
            check_file(source)
        hashes = [source.sha256() for source in sources]
        for entry in self.entries():
            if sorted(file.sha256 for file in entry.files) == sorted(hashes):
                as_given = sorted(entry.files, key=lambda file: hashes.index(file.sha256))
                return replace(entry, files=tuple(as_given))
        raise NotStoredError(
            f"The workspace at {self.root} holds no log with this content, so no verdicts on "
            "it. Review it in the dashboard first, or set CASETRAIL_WORKSPACE to the right folder."
        )

    def delete(self, log_id: str) -> None:
        """Remove a log from the disk, with the source files that no other log was read from.

        What people recorded about a source goes with its last log.
        """
        if not self.has(log_id):
            return
        entry = self._entry(log_id)
        with staged(self.root) as folder:
            self.log_folder(log_id).rename(folder / "deleted")
        self.forget([*entry.files, *filter(None, [entry.case_file])])
        if all(other.sha256 != entry.sha256 for other in self.entries()):
            database = self.database_path(entry)
            for path in database.parent.glob(f"{database.name}*"):  # with a crash's journal
                path.unlink(missing_ok=True)

    def forget(self, files: Sequence[StoredFile]) -> None:
        """Remove those of these source files that no stored log was read from."""
        require_permission()
        used = self._used_sources()
        for file in files:
            if file.sha256 not in used:
                self.source(file).path.unlink(missing_ok=True)

    def mark_format(self) -> None:
        if not (self.root / "workspace.json").exists():
            with staged(self.root) as folder:
                (folder / "marker").write_text(json.dumps({"format": FORMAT_VERSION}))
                publish(folder / "marker", self.root / "workspace.json")

    def log_folder(self, log_id: str) -> Path:
        if not _ID.fullmatch(log_id):  # it may come from an address
            raise InputError(_NO_SUCH_LOG)
        return self.root / "logs" / log_id

    def database_path(self, entry: LogEntry) -> Path:
        """Shared by every log that was read from the same source."""
        return self.root / "databases" / f"{entry.sha256}.sqlite"

    def _entry(self, log_id: str) -> LogEntry:
        saved = json.loads((self.log_folder(log_id) / "entry.json").read_text())
        saved["files"] = tuple(StoredFile(**file) for file in saved["files"])
        saved["case_file"] = saved["case_file"] and StoredFile(**saved["case_file"])
        return LogEntry(**saved)

    def _used_sources(self) -> set[str]:
        return {f.sha256 for entry in self.entries() for f in (*entry.files, entry.case_file) if f}

    def _forget_unused_sources(self) -> None:
        require_permission()
        old = time.time() - _UNUSED_SOURCE_SECONDS
        for crashed in self.root.glob(".staging-*"):
            if crashed.stat().st_mtime < old - 23 * 3600:
                shutil.rmtree(crashed, ignore_errors=True)
        paths = [path for path in self.root.glob("sources/*") if path.stat().st_mtime < old]
        self.forget(
            [StoredFile("", p.name, 0) for p in paths if re.fullmatch("[0-9a-f]{64}", p.name)]
        )


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
