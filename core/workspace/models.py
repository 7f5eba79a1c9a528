"""Saved models in the workspace. They belong to no log, so any log can be ranked by one."""

import re
import shutil
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from ..errors import InputError
from ..permission import require_permission
from ..progress import Progress, unwatched
from ..scoring.ranking import Ranking
from ..scoring.saving.model_file import SUFFIX, load_model, read_card, save_model
from ..scoring.saving.saved_model import ModelCard, SavedModel
from .files import publish, staged
from .store import StoredFile, Workspace

_ID = re.compile(r"[0-9a-f]{16}")  # of the file's SHA-256
_FILE = f"model{SUFFIX}"


@dataclass(frozen=True)
class ModelEntry:
    id: str
    card: ModelCard | None  # None where this release cannot read the file
    problem: str = ""


def is_model_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


class Models:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def save(
        self,
        ranking: Ranking,
        *,
        name: str,
        threshold: float | None = None,
        progress: Progress = unwatched,
    ) -> str:
        """Returns its id."""
        file = BytesIO()
        progress(0.1, "Writing the file")
        save_model(ranking, file, name=name, threshold=threshold)
        progress(0.6, "Checking that it opens")
        return self.add(file.getvalue())

    def add(self, content: bytes) -> str:
        """Stores a model file, unless it cannot be opened. The same file gets the same id."""
        load_model(BytesIO(content))
        model_id = sha256(content).hexdigest()[:16]
        self._workspace.mark_format()
        with staged(self._workspace.root) as folder:
            (folder / "model").mkdir()
            (folder / "model" / _FILE).write_bytes(content)
            publish(folder / "model", self._workspace.root / "models" / model_id)
        return model_id

    def entries(self) -> list[ModelEntry]:
        """The newest first."""
        paths = sorted(self._workspace.root.glob(f"models/*/{_FILE}"))
        entries = (_entry(path) for path in paths if is_model_id(path.parent.name))
        return sorted(entries, key=lambda e: e.card.saved_at if e.card else "", reverse=True)

    def open(self, model_id: str) -> SavedModel:
        return _load(self.path(model_id))

    def path(self, model_id: str) -> Path:
        path = self._workspace.root / "models" / model_id / _FILE
        if not is_model_id(model_id) or not path.is_file():
            raise InputError(
                "That saved model is not in this workspace. Upload it on the Models page."
            )
        return path

    def path_of(self, file: StoredFile) -> Path:
        """The model with this content, whatever it was called."""
        return self.path(file.sha256[:16])

    def delete(self, model_id: str) -> None:
        require_permission()
        shutil.rmtree(self.path(model_id).parent)
        _load.cache_clear()


_load = lru_cache(maxsize=4)(load_model)


def _entry(path: Path) -> ModelEntry:
    try:
        return ModelEntry(path.parent.name, read_card(path))
    except InputError as error:
        return ModelEntry(path.parent.name, None, str(error))
