"""Small named texts that users save for reuse, such as column mappings."""

import hashlib
import json
from pathlib import Path

from ..errors import InputError
from .files import publish, staged
from .store import Workspace

DOCUMENT_KINDS = ("mappings", "filters")  # an exported workspace holds exactly these


def save_document(workspace: Workspace, kind: str, name: str, text: str) -> None:
    """Replaces an earlier one of that kind and name."""
    if not name.strip():
        raise InputError("Give it a name first.")
    workspace.mark_format()
    with staged(workspace.root) as folder:
        (folder / "document").write_text(json.dumps({"name": name.strip(), "text": text}))
        publish(folder / "document", _path(workspace, kind, name.strip()))


def saved_documents(workspace: Workspace, kind: str) -> dict[str, str]:
    saved = (json.loads(path.read_text()) for path in (workspace.root / kind).glob("*.json"))
    return dict(sorted((document["name"], document["text"]) for document in saved))


def _path(workspace: Workspace, kind: str, name: str) -> Path:
    return workspace.root / kind / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.json"
