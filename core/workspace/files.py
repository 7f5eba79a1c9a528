"""Writing so that a crash or a full disk leaves nothing half done."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import polars as pl

from ..errors import InputError
from ..permission import require_permission


@contextmanager
def staged(root: Path) -> Iterator[Path]:
    """A private folder to build in. Move what is finished out of it with `publish`."""
    require_permission()
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = Path(mkdtemp(prefix=".staging-", dir=root))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    except (OSError, pl.exceptions.ComputeError) as error:
        raise InputError(
            f"The workspace could not be written to: {getattr(error, 'strerror', None) or error}. "
            "Nothing in it was changed. Free some disk space, or set CASETRAIL_WORKSPACE to "
            "another folder."
        ) from error


def publish(built: Path, target: Path) -> None:
    """Move a finished file or folder into place in one step, readable by its owner alone."""
    for path in (built, *built.rglob("*")):
        path.chmod(0o700 if path.is_dir() else 0o600)
        if path.is_file():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
    target.parent.mkdir(mode=0o700, exist_ok=True)
    try:
        built.replace(target)
    except OSError:
        if not target.is_dir():  # otherwise another visitor has just stored the same
            raise
