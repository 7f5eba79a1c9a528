"""CASETRAIL_TEST_KILLS sets how many times the writer is killed."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from core import Verdicts
from core.workspace.database import Database

KILLS = int(os.environ.get("CASETRAIL_TEST_KILLS", 2))
# Prints each entry's id once it is acknowledged. The argument is a limit on the size of files.
WRITER = """
import resource, sys
from core import InputError, Verdicts, Workspace
workspace = Workspace.default()
verdicts = Verdicts(workspace, workspace.open(workspace.entries()[0].id))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
try:
    for n in range(10**6):
        entry = verdicts.record(str(n % 500), "key item", reviewer="A", note="x" * 900)
        print(entry.id, flush=True)
except InputError as error:
    sys.exit(str(error))
"""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")


@pytest.fixture
def stored(workspace, file):
    return workspace.add(file("case_id,activity\n" + "".join(f"{n},Pay\n" for n in range(500))))


def writer(size_limit):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, str(size_limit)],
        cwd=Path(__file__).parents[3],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def stored_ids(workspace, stored):
    assert Database(workspace.database_path(stored), ()).rows("PRAGMA integrity_check") == [("ok",)]
    return {entry.id for entry in Verdicts(workspace, stored).history()}


def test_a_killed_writer_loses_no_acknowledged_verdict(workspace, stored):
    draw, acknowledged = random.Random(0), set()
    for kills in range(1, KILLS + 1):
        with writer(2**40) as process:
            first = process.stdout.readline()
            time.sleep(draw.uniform(0, 0.05))
            process.kill()
            acknowledged |= set((first + process.stdout.read()).split())
        found = stored_ids(workspace, stored)
        assert len(acknowledged) >= kills
        assert acknowledged <= found
        assert len(found - acknowledged) <= kills  # saved, but killed before it could say so


def test_a_full_disk_is_explained_and_leaves_the_history_whole(workspace, stored):
    with writer(60_000) as process:
        acknowledged, error = process.communicate()
    assert "nothing was saved" in error
    assert "Free some disk space" in error
    assert stored_ids(workspace, stored) == set(acknowledged.split())
    Verdicts(workspace, stored).record("1", "unsure", reviewer="A")
    assert Verdicts(workspace, stored).standings()["1"].status == "unsure"
