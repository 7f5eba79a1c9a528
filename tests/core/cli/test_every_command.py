"""On a degenerate or hostile log, each command works or says what it needs."""

import polars as pl
import pytest

from core.cli import COMMANDS
from core.scoring.methods import METHODS
from tests.hard_logs import EVERY_LOG, check_stays_text, store_with_hostile_work

PLAN = "--risk 0.1 --tolerable 0.2 --expected 0"
ALWAYS_WORK = (
    "summary LOG --json",
    "convert LOG -o log.csv",
    "convert LOG -o log.xes",
    "map LOG --kind dfg -o map.svg",
    "map LOG --kind heuristic -o net.json",
    "variants LOG --json",
    "check LOG --rules rules.toml -o hits.csv",
    "report LOG --rules rules.toml -o pack.zip",
    "verify pack.zip LOG",
    "verdicts LOG -o verdicts.xlsx",
)
MAY_REFUSE = (
    *(f"score LOG --method {method} -o scores.csv" for method in METHODS),
    "discover LOG -o model.bpmn",
    "conform LOG --model model.bpmn --time-limit 2 -o conformance.csv",
    "train LOG --model logistic-regression --json",
    "segment LOG -o segments.csv",
    "review LOG --replay truth.csv --budget 1 -o queue.csv",
    "plant LOG --json",
    "benford LOG --digits 1 --json",
    f"sample LOG --method monetary {PLAN} -o sample.csv",
    f"sample LOG --method attribute {PLAN} -o sample.csv",
)
RULES = '[[rule]]\nkind = "variant_frequency"\nmax_cases = 3\n'


def test_no_command_that_reads_a_log_is_left_out():
    tried = {line.split()[0] for line in (*ALWAYS_WORK, *MAY_REFUSE)}
    assert set(COMMANDS) - tried == {"dashboard", "serve", "export-workspace", "import-workspace"}


@pytest.mark.parametrize("name", EVERY_LOG)
def test_each_works_or_says_what_it_needs(name, run, file, workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log = file(EVERY_LOG[name], "source.txt")
    file(RULES, "rules.toml")
    case_ids = store_with_hostile_work(workspace, log).log.case_ids
    case_ids.to_frame().with_columns(kind=pl.lit("normal")).write_csv("truth.csv")
    for line in (*ALWAYS_WORK, *MAY_REFUSE):
        words = [log if word == "LOG" else word for word in line.split()]
        result = run(*words)  # anything but a refusal would be raised here
        if result.code:
            assert line in MAY_REFUSE and name != "hostile", result.err
            assert result.code == 2 and result.err.splitlines()[-1].startswith("Error: "), line
        elif "-o" in words and name == "hostile":
            check_stays_text(words[-1], (tmp_path / words[-1]).read_bytes())
        assert "\u202e" not in result.err
