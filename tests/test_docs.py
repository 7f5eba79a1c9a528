"""The examples in the docs run, in order, and their links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", ROOT / "sample_logs" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^ *```(?P<about>[^\n]*)\n(?P<code>.*?)^ *```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")
each_doc = pytest.mark.parametrize("doc", DOCS, ids=lambda doc: str(doc.relative_to(ROOT)))


def run_shell(code, run):
    lines = [shlex.split(line, comments=True) for line in code.replace("\\\n", " ").splitlines()]
    if re.search(r"[|&<>$]", code) or any(line[0] != "casetrail" for line in lines if line):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        # A failing example must not leave its server running.
        script = f"trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n{code}"
        subprocess.run(["bash", "-ec", script], env=os.environ | {"PATH": path}, check=True)
        return
    for line in filter(None, lines):  # in this process, which saves a second each
        result = run(*line[1:])
        assert result.code == 0, f"{shlex.join(line)}: {result.err}"


@each_doc
def test_the_examples_run(doc, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sample_logs").symlink_to(ROOT / "sample_logs")
    names = {}
    for block in BLOCK.finditer(doc.read_text()):
        about, code = block["about"], block["code"]
        assert about, f"Name this block's language, so that it is run or not:\n{code}"
        if title := re.search(r'title="(.+)"', about):
            (tmp_path / title[1]).parent.mkdir(exist_ok=True)
            (tmp_path / title[1]).write_text(code)
        elif about == "sh":
            run_shell(code, run)
        elif about == "python":
            with warnings.catch_warnings(action="ignore"):
                exec(compile(code, doc.name, "exec"), names)


@each_doc
def test_the_links_lead_somewhere(doc):
    for file, anchor in LINK.findall(BLOCK.sub("", doc.read_text())):
        target = doc.parent / file if file else doc
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings]
            assert anchor in anchors, f"{file}#{anchor}"
