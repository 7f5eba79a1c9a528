"""`casetrail export-workspace`."""

from pathlib import Path
from typing import Annotated

import typer

from ..workspace.archive import export_workspace
from ..workspace.store import Workspace
from .output import output_file


def command(output: Annotated[Path, typer.Option("--output", "-o", help="A zip file.")]) -> None:
    with output_file(output) as file:
        export_workspace(Workspace.default(), file)
