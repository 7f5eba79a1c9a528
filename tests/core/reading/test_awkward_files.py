"""Each file in inputs/ stands for a kind of export, with its right reading in expected.json."""

import csv
import json
from datetime import datetime
from io import StringIO
from pathlib import Path

import pytest

INPUTS = Path(__file__).with_name("inputs")
EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
REFUSED = ("dayfirst_all_ambiguous.csv", "dot_thousands.csv", "truncated.xes")


def clock_and_offset(text, like):
    moment = text and datetime.fromisoformat(text)
    has_offset = like and datetime.fromisoformat(like).tzinfo
    return moment and (moment.replace(tzinfo=None), has_offset and moment.utcoffset())


@pytest.mark.parametrize("name", [name for name in EXPECTED if name not in REFUSED])
def test_file_is_read_right(run, name):
    entry = EXPECTED[name]
    result = run("convert", INPUTS / name, *entry.get("options", []))
    rows = sorted(csv.DictReader(StringIO(result.out)), key=lambda row: row["case_id"])
    wanted = sorted(entry["events"], key=lambda event: event[0])
    for row, (case, activity, time, amount) in zip(rows, wanted, strict=True):
        assert (row["case_id"], row["activity"]) == (case, activity)
        assert clock_and_offset(row["timestamp"] or None, time) == clock_and_offset(time, time)
        assert (float(row["amount"]) if row["amount"] else None) == amount
    assert entry.get("reported", "") in result.err


@pytest.mark.parametrize("name", REFUSED)
def test_file_is_refused_with_the_cause(run, name):
    result = run("convert", INPUTS / name)
    assert (result.code, result.out) == (2, "")
    assert EXPECTED[name]["refused"] in result.err.replace(name, "")


def test_the_named_option_settles_what_the_file_cannot(run):
    assert ",12500.0" in run("convert", INPUTS / "dot_thousands.csv", "--decimal", ",").out
    dates = INPUTS / "dayfirst_all_ambiguous.csv"
    assert "2024-02-01T09" in run("convert", dates, "--date-format", "%d/%m/%Y %H:%M:%S").out
    assert "2024-01-02T09" in run("convert", dates, "--date-format", "MM/DD/YYYY").out
