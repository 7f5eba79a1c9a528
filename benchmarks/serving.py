"""The dashboard, started by the real command."""

import os
import subprocess
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Thread

from core.workspace.store import Workspace

from .processes import CASETRAIL


@contextmanager
def served(
    workspace: Workspace, port: int, hear: Callable[[Iterable[str]], object]
) -> Iterator[int]:
    """Gives the server's process id. `hear` gets the lines that it prints later."""
    command = [str(CASETRAIL), "--port", str(port), "--no-browser"]
    settings = os.environ | {"CASETRAIL_WORKSPACE": str(workspace.root)}
    with subprocess.Popen(command, env=settings, stderr=subprocess.PIPE, text=True) as server:
        try:
            lines = server.stderr or ()
            next(line for line in lines if "Casetrail is at" in line)
            Thread(target=hear, args=(lines,), daemon=True).start()
            yield server.pid
        finally:
            server.kill()
