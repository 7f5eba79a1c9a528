"""Timing a whole process, start-up included."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

CASETRAIL = Path(sys.executable).with_name("casetrail")


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_megabytes: float


def measure(*command: object) -> Cost:
    with TemporaryFile() as said:
        began = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=said, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = status
        if status:
            said.seek(0)
            raise RuntimeError(said.read().decode())
    return Cost(seconds, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|" + "---|" * len(titles))
