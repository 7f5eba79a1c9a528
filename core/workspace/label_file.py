"""The table of labels that was given for a stored log."""

import json
from functools import lru_cache
from pathlib import Path

from ..features.labelling import LabelFile, read_label_file
from ..reading.sources import Source
from .files import publish, staged
from .store import StoredLog, Workspace


def store_label_file(workspace: Workspace, stored: StoredLog, name: str, content: bytes) -> None:
    """Replaces the log's file, unless the new one cannot be read or is about other cases."""
    with staged(workspace.root) as folder:
        (folder / "table").write_bytes(content)
        (folder / "name.json").write_text(json.dumps(name))
        read_label_file(Source(folder / "table", name)).check(stored.log)
        for part in ("name.json", "table"):
            publish(folder / part, _folder(workspace, stored.id) / part)


def has_label_file(workspace: Workspace, log_id: str) -> bool:
    return all((_folder(workspace, log_id) / part).is_file() for part in ("name.json", "table"))


def stored_label_file(workspace: Workspace, log_id: str) -> LabelFile | None:
    """The same object while the file stays the same, so that what was trained on it is reused."""
    if not has_label_file(workspace, log_id):
        return None
    folder = _folder(workspace, log_id)
    source = Source(folder / "table", str(json.loads((folder / "name.json").read_text())))
    return _read(source.path, source.name, source.sha256())


def remove_label_file(workspace: Workspace, log_id: str) -> None:
    if has_label_file(workspace, log_id):
        with staged(workspace.root) as folder:
            _folder(workspace, log_id).rename(folder / "removed")
        _read.cache_clear()


@lru_cache(maxsize=4)
def _read(path: Path, name: str, _digest: str) -> LabelFile:
    return read_label_file(Source(path, name))


def _folder(workspace: Workspace, log_id: str) -> Path:
    return workspace.log_folder(log_id) / "label-file"
