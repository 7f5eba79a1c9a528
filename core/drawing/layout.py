"""DOT to a picture, with the Graphviz that pygraphviz bundles."""

import subprocess
import sys
from functools import lru_cache
from typing import Literal

from ..errors import InputError

PictureFormat = Literal["svg", "png", "pdf"]

# Graphviz holds the interpreter's lock and cannot be interrupted, so it gets its own process.
_PROGRAM = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog="dot"))
"""


@lru_cache(maxsize=32)
def render(dot: str, file_format: PictureFormat = "svg", *, time_limit: float = 20) -> bytes:
    """The graph laid out and drawn. Gives up after `time_limit` seconds."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _PROGRAM, file_format],
            input=dot.encode(),
            capture_output=True,
            timeout=time_limit,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"This map is too tangled to lay out in {time_limit:g} seconds. "
            "Show fewer activities or paths."
        ) from None
    if done.returncode or not done.stdout:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(
            f"Graphviz could not draw this map ({cause or 'it gave no reason'}). "
            "Try another number of activities or paths."
        )
    return done.stdout
