import csv
import json
from io import BytesIO

import pytest

from core import (
    HasActivity,
    SamplePlan,
    Samples,
    Verdicts,
    Workspace,
    draw_sample,
    export_workspace,
    import_workspace,
)

LOG = "case_id,activity,amount\n" + "".join(f"=c{n},Pay,{100 + n}\n" for n in range(200))


@pytest.fixture
def stored(workspace, file):
    stored = workspace.add(file(LOG))
    Verdicts(workspace, stored).record("=c7", "key item", reviewer="Ana")
    return stored


def test_a_sample_is_frozen_and_its_results_travel_with_the_workspace(workspace, stored, tmp_path):
    samples, verdicts = Samples(workspace, stored), Verdicts(workspace, stored)
    sample = draw_sample(stored.log, SamplePlan(key_items=samples.key_items()))
    entry = samples.add(sample, scope=(HasActivity("Pay"),))
    first, second = sample.of_parts("sampled")["case_id"][:2]
    samples.record(entry, {first: 5, second: 1})
    samples.record(entry, {second: None})
    verdicts.record_outcome("=c7", "confirmed", reviewer="Ana", error_amount=40)
    verdicts.record("=c8", "key item", reviewer="Ana")
    assert samples.add(sample, scope=entry.filters) == entry

    export_workspace(workspace, archive := BytesIO())
    import_workspace(other := Workspace(tmp_path / "other"), archive)
    theirs = Samples(other, other.open(stored.id))
    assert theirs.entries() == [entry]
    assert theirs.open(entry).fingerprint == sample.fingerprint
    assert theirs.errors(entry) == {first: 5, "=c7": 40}


def test_the_command_adds_key_items_and_evaluates_its_own_file(stored, file, run, tmp_path):
    out = tmp_path / "sample.csv"
    assert json.loads(run("sample", file(LOG), "-o", out, "--json").out)["size"] == 60
    rows = list(csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines()))
    assert (len(rows), rows[0]["case_id"], rows[0]["part"]) == (61, "'=c7", "key item")
    lines = [f"{row['case_id']},{30 * (row['part'] == 'key item')}" for row in rows]
    errors = file("\n".join(["case_id,error", *lines]), "errors.csv")
    result = json.loads(run("sample", file(LOG), "--errors", errors, "--json").out)["evaluation"]
    assert (result["projected_error"], result["pending"]) == (30, 0)
    assert run("sample", file(LOG), "--errors", errors, "--seed", 1).code == 2


def test_the_command_refuses_amounts_that_vary_within_cases(file, run):
    path = file("case_id,activity,amount\n1,Order,10\n1,Pay,12\n")
    assert run("sample", path).code == 2
    assert run("sample", path, "--case-amount", "max").code == 0
