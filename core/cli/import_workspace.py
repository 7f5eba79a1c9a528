"""`casetrail import-workspace`."""

from pathlib import Path
from typing import Annotated

import typer

from ..workspace.archive import import_workspace
from ..workspace.store import Workspace
from .output import notice


def command(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    with file.open("rb") as content:
        notice(str(import_workspace(Workspace.default(), content)))
