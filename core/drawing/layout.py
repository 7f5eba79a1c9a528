"""DOT to a picture, with the Graphviz that pygraphviz bundles."""

import atexit
import marshal
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from threading import Event, Thread
from time import monotonic
from typing import Literal

from ..errors import InputError
from ..progress import stop_if_cancelled, stop_signal

PictureFormat = Literal["svg", "png", "pdf"]

# Graphviz holds the interpreter's lock and cannot be interrupted, so it gets its own process.
# Starting one takes longer than most layouts, so it stays, and ends when its input closes.
_PROGRAM = """
import marshal, os, sys, pygraphviz
answers = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
while True:
    dot, file_format = marshal.load(sys.stdin.buffer)
    try:
        answer = pygraphviz.AGraph(string=dot).draw(format=file_format, prog="dot")
    except Exception as error:
        answer = str(error)
    marshal.dump(answer, answers)
    answers.flush()
"""


class _Graphviz:
    """A process that lays out one graph at a time."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def draw(self, dot: str, file_format: PictureFormat, time_limit: float) -> bytes | str:
        """The picture, or what is known of why there is none."""
        questions, answers = self.process.stdin, self.process.stdout
        assert questions and answers
        answered, cancelled, deadline = Event(), stop_signal.get(), monotonic() + time_limit

        def guard() -> None:
            while not answered.wait(min(time_limit, 0.05)):
                if cancelled.is_set() or monotonic() >= deadline:
                    self.process.kill()

        Thread(target=guard, daemon=True).start()
        try:
            marshal.dump((dot, file_format), questions)
            questions.flush()
            answer: bytes | str = marshal.load(answers)
        except (EOFError, OSError):
            return ""
        finally:
            answered.set()
        return answer

    def stop(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()


_idle: list[_Graphviz] = []


@lru_cache(maxsize=32)
def render(dot: str, file_format: PictureFormat = "svg", *, time_limit: float = 20) -> bytes:
    """The graph laid out and drawn. Gives up after `time_limit` seconds."""
    graphviz, began = _free_graphviz(), monotonic()
    answer = graphviz.draw(dot, file_format, time_limit)
    is_late = monotonic() - began >= time_limit
    if answer and isinstance(answer, bytes) and not is_late:
        _idle.append(graphviz)
        return answer
    graphviz.stop()
    stop_if_cancelled()
    if is_late:
        raise InputError(
            f"This map is too tangled to lay out in {time_limit:g} seconds. "
            "Show fewer activities or paths."
        )
    cause = str(answer or "it gave no reason").strip().rpartition("\n")[2]
    raise InputError(
        f"Graphviz could not draw this map ({cause}). Try another number of activities or paths."
    )


def _free_graphviz() -> _Graphviz:
    with suppress(IndexError):  # none is idle; asking first would race with other threads
        while (graphviz := _idle.pop()).process.poll() is not None:
            graphviz.stop()
        return graphviz
    return _Graphviz()


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()
