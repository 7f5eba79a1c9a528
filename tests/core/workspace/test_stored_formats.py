"""Each format-N folder is a workspace as a release wrote it. Never rewrite one: add another."""

import shutil
from pathlib import Path

from core import HasActivity, Marks, ReadSettings, Verdicts, Workspace
from core.conditions.vocabulary import parse_filters
from core.workspace.documents import saved_documents
from core.workspace.filter_sets import stored_filters
from core.workspace.runs import past_runs, run_scores
from core.writing.event_table import event_table


def test_a_workspace_of_format_1_opens_whole(tmp_path):
    workspace = Workspace(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "copy"))
    (entry,) = workspace.entries()
    stored = workspace.open(entry.id)
    assert event_table(stored.log).rows() == [
        ("8", "Order", "2024-01-03T09:00:00+01:00", "buyer_2", 75, "V2"),
        ("007", "Order", "2024-01-02T09:00:00+01:00", "buyer_1", 120.5, "V1"),
        ("007", "Pay", "2024-01-05T10:00:00+01:00", "batch", 120.5, "V1"),
    ]
    assert (stored.report.rows_set_aside, stored.log.roles.system_accounts) == (1, ("batch",))
    assert workspace.source(stored.files[0]).sha256() == stored.sha256

    verdicts = Verdicts(workspace, stored)
    (standing,) = verdicts.standings().values()
    assert (standing.opinions[0].note, standing.follow_up.error_amount) == ("No approval", 20.5)
    assert len(verdicts.history()) == 4
    assert Marks(workspace, stored).all()["Order", "Pay"].note == "Usual"

    paid = (HasActivity("Pay"),)
    assert parse_filters(saved_documents(workspace, "filters")["Paid"].encode()) == paid
    (linked,) = workspace.log_folder(stored.id).glob("filters/*")
    assert stored_filters(workspace, stored.id, linked.stem) == paid
    mapping = saved_documents(workspace, "mappings")["Orders"]
    assert ReadSettings.from_toml(mapping.encode()).case == ("Order",)
    (run,) = past_runs(workspace, stored.id)
    assert sorted(run_scores(workspace, stored.id, run)["case_id"]) == ["007", "8"]
