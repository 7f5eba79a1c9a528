import hashlib
import json
import socket

import pytest

import core

LOG = "case,activity,amount\n1,A,5\n1,B,5\n2,A,7\n,A,1\n"


def test_summary_keeps_results_and_notices_apart(run, file):
    result = run("summary", file(LOG), "--json")
    expected = {
        "cases": 2,
        "events": 3,
        "activities": 2,
        "variants": 2,
        "start_activities": {"A": 2},
        "end_activities": {"A": 1, "B": 1},
        "rows_read": 4,
        "rows_set_aside": 1,
        "total_amount": {"": 12},
        "files": [{"name": "log.csv", "sha256": hashlib.sha256(LOG.encode()).hexdigest()}],
    }
    assert json.loads(result.out).items() >= expected.items()
    assert "1 row set aside (row 5): No case id" in result.err


def test_names_cannot_steer_the_terminal(run, file):
    result = run("summary", file("case,activity\n1,[red]A\x1b[2J\n"))
    assert "[red]A\ufffd[2J" in result.out


def test_options_override_a_mapping(run, file):
    mapping = file('case = "activity"\nactivity = "case"\namount = "amount"\n', "mapping.toml")
    result = run("convert", file(LOG), "--mapping", mapping, "--amount", "")
    assert result.out.splitlines()[1] == "A,1,,,,5"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["summary", "missing.csv"], "was not found"),
        (["sumary", "log.csv"], "Did you mean “summary”"),
        (["summary", "log.csv", "--lifecycle", "some"], "--lifecycle takes"),
        (["summary", "log.csv", "--mapping", "log.csv"], "not valid TOML"),
        (["convert", "log.csv", "-o", "log.csv"], "is the file being read"),
        (["convert", "log.csv", "-o", "out.docx"], ".parquet"),
        (["convert", "log.csv", "-o", "nowhere/out.csv"], "cannot be written"),
    ],
)
def test_bad_input_exits_2_and_changes_nothing(run, file, monkeypatch, arguments, cause):
    path = file(LOG)
    monkeypatch.chdir(path.parent)
    result = run(*arguments)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], LOG)


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("--port", taken.getsockname()[1], "--no-browser")
    assert result.code == 2
    assert "in use" in result.err


def test_every_name_of_the_api_exists():
    assert all(getattr(core, name).__name__ == name for name in core.__all__)
