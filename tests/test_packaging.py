"""The wheel holds the whole product, and works away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHIPPED = ("core", "pages", "assets", "sample_logs", ".streamlit")


def test_the_wheel_holds_every_file_and_does_the_job(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in SHIPPED:
        skipped = shutil.ignore_patterns("__pycache__", "secrets.toml")
        shutil.copytree(ROOT / folder, source / folder, ignore=skipped)
    shutil.copy(ROOT / "app.py", source)
    expected = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", source]
    subprocess.run(build, check=True, capture_output=True)

    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        wheel.extractall(site)
        held = [name for name in wheel.namelist() if name.startswith("casetrail/")]
    assert {name.removeprefix("casetrail/") for name in held} == expected

    code = (
        "from casetrail.core import cli, samples; assert 'site' in samples.SAMPLES[0].path.parts;"
        "cli.main(['summary', str(samples.SAMPLES[0].path), '--json'])"
    )
    settings = os.environ | {"PYTHONPATH": str(site)}
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=settings, capture_output=True
    )
    assert json.loads(run.stdout)["rows_set_aside"] == 0
