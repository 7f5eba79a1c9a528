"""Stacks of filters, stored with their log so that an address can name one without showing it."""

import hashlib
import re
from pathlib import Path

from ..conditions.filtering import Filters
from ..conditions.vocabulary import filters_as_toml, parse_filters
from ..errors import InputError
from ..permission import is_permitted
from .files import publish, staged
from .store import Workspace

_MOST_UNSTORED = 1000
_unstored: dict[Path, bytes] = {}  # viewers' filters, which last until a restart


def store_filters(workspace: Workspace, log_id: str, filters: Filters) -> str | None:
    """The name of this stack; None for an empty one."""
    if not filters:
        return None
    content = filters_as_toml(filters).encode()
    parse_filters(content)  # what could not be read back must not be stored
    name = hashlib.sha256(content).hexdigest()[:10]
    path = workspace.log_folder(log_id) / "filters" / f"{name}.toml"
    if not is_permitted():
        _unstored[path] = _unstored.pop(path, content)
        for oldest in list(_unstored)[:-_MOST_UNSTORED]:
            _unstored.pop(oldest, None)
    elif not path.exists():
        with staged(workspace.root) as folder:
            (folder / "filters").write_bytes(content)
            publish(folder / "filters", path)
    return name


def stored_filters(workspace: Workspace, log_id: str, name: str | None) -> Filters:
    if not name:
        return ()
    path = workspace.log_folder(log_id) / "filters" / f"{name}.toml"
    if content := _unstored.get(path):
        return parse_filters(content)
    if not (re.fullmatch("[0-9a-f]{10}", name) and path.is_file()):
        raise InputError("This link names filters that are not in this workspace.")
    return parse_filters(path.read_bytes())
