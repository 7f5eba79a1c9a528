"""Verifying a workpaper against files that the workspace holds."""

from io import BytesIO

from ..errors import InputError
from ..formatting import quoted
from ..progress import Progress, unwatched
from ..workspace.models import Models
from ..workspace.store import LogEntry, Workspace
from .pack import read_pack
from .recipe import Recipe
from .verification import Verification
from .verifying import verify_workpaper


def verify_against(
    workspace: Workspace, log: LogEntry, pack: bytes, *, progress: Progress = unwatched
) -> Verification:
    """With that log's source, and with the case table and saved model that the pack names."""
    recipe = Recipe.from_json(read_pack(BytesIO(pack)).manifest.get("recipe"))
    if recipe.case_table and not log.case_file:
        raise InputError(
            f"The workpaper was made with the case table {quoted(recipe.case_table.name)}. "
            "Load the log with that table first."
        )
    if recipe.labelling.is_withheld:
        raise InputError(
            "This workpaper's score rests on a label file that is kept apart from it. "
            "Verify it with the command casetrail verify, and give that file with --labels."
        )
    return verify_workpaper(
        BytesIO(pack),
        [workspace.source(file) for file in log.files],
        cases=workspace.source(log.case_file) if recipe.case_table and log.case_file else None,
        model=Models(workspace).path_of(recipe.model) if recipe.model else None,
        progress=progress,
    )
