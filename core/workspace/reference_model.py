"""The process model that a stored log is checked against."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from ..errors import InputError
from ..mining.conformance.model import ProcessModel
from ..mining.conformance.model_file import read_model
from ..permission import require_permission
from .files import publish, staged
from .store import Workspace


@dataclass(frozen=True)
class ReferenceModel:
    name: str  # of the file that was uploaded
    digest: str
    model: ProcessModel
    paired: dict[str, str]  # task -> activity, as the user chose


def store_model(workspace: Workspace, log_id: str, name: str, content: bytes) -> None:
    """Replaces the log's model, unless the new one cannot be read."""
    digest = sha256(content).hexdigest()
    with staged(workspace.root) as folder:
        (folder / "model").write_bytes(content)
        read_model(folder / "model")
        publish(folder / "model", _folder(workspace, log_id) / f"{digest}.xml")
    _write_entry(workspace, log_id, {"name": name, "digest": digest, "paired": {}})
    _remove_files(workspace, log_id, but=digest)


def store_pairs(workspace: Workspace, log_id: str, paired: dict[str, str]) -> None:
    if stored := stored_model(workspace, log_id):
        entry = {"name": stored.name, "digest": stored.digest, "paired": paired}
        _write_entry(workspace, log_id, entry)


def stored_model(workspace: Workspace, log_id: str) -> ReferenceModel | None:
    folder = _folder(workspace, log_id)
    if not (folder / "entry.json").is_file():
        return None
    entry = json.loads((folder / "entry.json").read_text())
    if not re.fullmatch("[0-9a-f]{64}", str(entry["digest"])):  # it becomes a path
        raise InputError("The stored process model is damaged. Upload its file again.")
    return ReferenceModel(**entry, model=_read(folder / f"{entry['digest']}.xml"))


def remove_model(workspace: Workspace, log_id: str) -> None:
    require_permission()
    (_folder(workspace, log_id) / "entry.json").unlink(missing_ok=True)
    _remove_files(workspace, log_id)


_read = lru_cache(maxsize=4)(read_model)


def _write_entry(workspace: Workspace, log_id: str, entry: object) -> None:
    with staged(workspace.root) as folder:
        (folder / "entry").write_text(json.dumps(entry))
        publish(folder / "entry", _folder(workspace, log_id) / "entry.json")


def _remove_files(workspace: Workspace, log_id: str, *, but: str = "") -> None:
    for path in _folder(workspace, log_id).glob("*.xml"):
        if path.stem != but:
            path.unlink(missing_ok=True)


def _folder(workspace: Workspace, log_id: str) -> Path:
    return workspace.log_folder(log_id) / "reference-model"
