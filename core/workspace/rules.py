"""The rules that are kept with a stored log."""

from collections.abc import Iterable

from ..audit.rules.rule import Rule, Rules, parse_rules, rules_as_toml
from .files import publish, staged
from .store import Workspace

_FILE = "rules.toml"


def store_rules(workspace: Workspace, log_id: str, rules: Iterable[Rule]) -> None:
    """Replaces the log's rules."""
    content = rules_as_toml(rules).encode()
    if content:
        parse_rules(content)  # what could not be read back must not be stored
    with staged(workspace.root) as folder:
        (folder / _FILE).write_bytes(content)
        publish(folder / _FILE, workspace.log_folder(log_id) / _FILE)


def stored_rules(workspace: Workspace, log_id: str) -> Rules:
    path = workspace.log_folder(log_id) / _FILE
    content = path.read_bytes() if path.is_file() else b""
    return parse_rules(content) if content else ()
