"""Timing a whole process, start-up included."""

import argparse
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread

CASETRAIL = Path(sys.executable).with_name("casetrail")

_PAGE_MEGABYTES = os.sysconf("SC_PAGE_SIZE") / 2**20


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_megabytes: float
    cpu_seconds: float = 0
    printed: str = ""  # the end of its standard output


@dataclass(frozen=True)
class Limits:
    seconds: float = 600
    megabytes: float = os.sysconf("SC_PHYS_PAGES") * _PAGE_MEGABYTES / 2  # kept only on Linux

    @classmethod
    def add_options(cls, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--time-limit", type=float, default=cls.seconds, help="seconds a run")
        parser.add_argument("--memory-limit", type=float, default=cls.megabytes, help="MB a run")


class UnfinishedError(RuntimeError):
    """The process failed, or was stopped at a limit."""


def measure(*command: object, limits: Limits | None = None) -> Cost:
    with TemporaryFile() as printed, TemporaryFile() as said:
        began = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=printed, stderr=said)
        guard = _Guard(process.pid, limits or Limits())
        guard.start()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        guard.is_over.set()
        if process.returncode:
            said.seek(0)
            raise UnfinishedError(guard.reason or said.read().decode().strip() or "it was killed")
        printed.seek(max(0, printed.seek(0, os.SEEK_END) - 4096))
        peak = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
        ending = printed.read().decode(errors="replace")
    return Cost(seconds, peak, usage.ru_utime + usage.ru_stime, ending)


class _Guard(Thread):
    """Stops a process at a limit. It watches resident memory, as allocators reserve far more."""

    def __init__(self, pid: int, limits: Limits) -> None:
        super().__init__(daemon=True)
        self.pid, self.limits = pid, limits
        self.is_over, self.reason = Event(), ""

    def run(self) -> None:
        deadline = time.monotonic() + self.limits.seconds
        while not self.reason and not self.is_over.wait(0.1):
            if time.monotonic() > deadline:
                self.reason = f"stopped after {self.limits.seconds:,.0f} s"
            elif self._resident_megabytes() > self.limits.megabytes:
                self.reason = f"out of memory at {self.limits.megabytes:,.0f} MB"
        if self.reason:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)

    def _resident_megabytes(self) -> float:
        with suppress(OSError):
            return int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * _PAGE_MEGABYTES
        return 0


def last_line(error: UnfinishedError) -> str:
    return str(error).splitlines()[-1][:160]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|" + "---|" * len(titles))
