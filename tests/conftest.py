import os
import warnings
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Every test gets an empty workspace, never the developer's own."""
    from core.workspace.store import Workspace

    monkeypatch.setenv("CASETRAIL_WORKSPACE", str(tmp_path / "workspace"))
    return Workspace.default()


@pytest.fixture(scope="session")
def public_data():
    """The folder of public logs, which are not ours to ship."""
    folder = os.environ.get("CASETRAIL_TEST_DATA")
    if not folder:
        pytest.skip("set CASETRAIL_TEST_DATA to the folder of public logs (docs/development.md)")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def public_log(public_data):
    """Reads a public log once for all tests: `public_log("sepsis.xes.gz", lifecycle="all")`."""
    from core import read_log

    @cache
    def read(name, **settings):
        with warnings.catch_warnings(action="ignore"):
            return read_log(public_data / name, **settings)

    return read


@pytest.fixture(scope="session")
def postgres():
    """A real PostgreSQL on loopback: its superuser's `url`, and `execute` to set things up."""
    from benchmarks.postgres import SETTING, postgres_server

    programs = os.environ.get(SETTING)
    if not programs:
        pytest.skip(f"set {SETTING} to the folder of PostgreSQL's programs (docs/databases.md)")
    import psycopg

    with postgres_server(Path(programs)) as url, psycopg.connect(url, autocommit=True) as admin:
        yield SimpleNamespace(url=url, execute=admin.execute, cursor=admin.cursor)


@pytest.fixture
def file(tmp_path):
    """Writes a file and returns its path: `file("case,activity\\n1,Pay\\n")`."""

    def write(content, name="log.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def run(capfd):
    """Runs `casetrail` in this process, and returns its `code`, `out` and `err`."""
    from core.cli import main, output

    def run_command(*arguments):
        output.inputs.clear()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return run_command
