"""Running `engine` in a process of its own, so that a time limit holds whatever it does."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Generator
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile
from threading import Thread
from time import monotonic
from typing import IO, Any

from ...errors import InputError

MOST_SECONDS = 86_400
_TICK_SECONDS = 0.25


def check_time_limit(seconds: float) -> None:
    if not 0 < seconds <= MOST_SECONDS:
        raise InputError(f"The time limit must be above 0 and at most {MOST_SECONDS:,} seconds.")


def run_job(
    job: dict[str, Any], *, time_limit: float, on_tick: Callable[[float], None]
) -> Generator[Any, None, None]:
    """The results that arrive in time. `on_tick` gets the share of the time that has gone."""
    began = ticked = monotonic()
    lines: SimpleQueue[bytes] = SimpleQueue()
    with TemporaryFile() as question:
        question.write(json.dumps(job | {"seconds": time_limit}).encode())
        question.seek(0)
        engine = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("engine.py"))],
            stdin=question,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # the miner walks through sets of names
        )
    Thread(target=_forward, args=(engine.stdout, lines), daemon=True).start()
    try:
        while (left := began + time_limit - monotonic()) > 0:
            if monotonic() - ticked >= _TICK_SECONDS:
                ticked = monotonic()
                on_tick(1 - left / time_limit)
            try:
                line = lines.get(timeout=min(left, _TICK_SECONDS))
            except Empty:
                continue
            if line.endswith(b"\n"):
                yield json.loads(line)
            elif engine.wait() == 0:
                return
            else:
                raise InputError(
                    "pm4py stopped before it had finished, perhaps for lack of memory. "
                    "Try a smaller model, or filter the log."
                )
    finally:
        engine.kill()
        engine.wait()


def _forward(stream: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")
