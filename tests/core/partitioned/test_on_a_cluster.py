"""Each command on a real scheduler with two worker processes, against the same command without."""

import json
import os
import signal
from io import StringIO
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from core import case_sample
from core.partitioned import cluster as cluster_module
from core.partitioned import shuffling
from core.partitioned.cluster import Cluster

distributed = pytest.importorskip("distributed")

PURCHASES = Path(__file__).parents[3] / "sample_logs" / "purchase_to_pay.csv"
RULES = """
[[rule]]
name = "Split"
kind = "split_orders"
by = "Vendor"
limit = 5000

[[rule]]
name = "Busy"
kind = "too_many"
times = 3
within = "1 day"
by = "resource"
activities = ["Create request", "Pay invoice"]

[[rule]]
name = "Rush of cases"
kind = "too_many"
times = 4
within = "1 hour"

[[rule]]
name = "Open, or on the commonest route"
kind = "or"
conditions = [
    { kind = "incomplete" },
    { kind = "variant_frequency", max_cases = 300, exclude = true },
]

[[rule]]
name = "Neither rare nor split"
kind = "not"
conditions = [
    { kind = "variant_frequency", max_cases = 200 },
    { kind = "split_orders", by = "Vendor", limit = 5000 },
]

[[rule]]
name = "Two values that no partition has both of"
kind = "attribute_value"
column = "case_id"
values = ["PO-410001", "PO-410002", "PO-410003", "PO-410900"]
"""
FILTERS = """
[[filter]]
kind = "keep_activities"
activities = ["Create request"]
exclude = true

[[filter]]
kind = "variant_frequency"
min_cases = 2
"""


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=50,
        scheduler_kwargs={"dashboard": False},
    )


@pytest.fixture(scope="module")
def dask():
    with local_cluster(workers=2) as started:
        yield started


@pytest.fixture(autouse=True)
def small_tasks(monkeypatch):
    monkeypatch.setattr(shuffling, "CHUNK_SIZE", (3000, 10**6))
    monkeypatch.setattr(shuffling, "PARTITION_SIZE", (2600, 10**6))


@pytest.fixture
def sampled(monkeypatch):
    """The log counts as large."""
    monkeypatch.setattr(case_sample, "SAMPLED_EVENTS", 3000)


def in_files(rows, folder, count=3):
    folder.mkdir()
    for number, part in enumerate(np.array_split(np.arange(rows.height), count)):
        rows[part].write_parquet(folder / f"part.{number + 9}.parquet")
    (folder / "_SUCCESS").touch()
    return folder


@pytest.fixture(scope="module")
def rows():
    """In order of time, so a case spans files, and with the faults of a real export."""
    rows = pl.read_csv(PURCHASES, infer_schema=False).with_row_index("row")

    def changed(column, at, value):
        is_at = pl.col("row").is_in(at)
        return pl.when(is_at).then(pl.lit(value)).otherwise(column).alias(column)

    rows = rows.with_columns(Units=(pl.col("row") % 7).cast(pl.String)).with_columns(
        changed("Order ID", [50, 7000], None),
        changed("Timestamp", [4000], "1900-01-01T00:00:00+01:00"),
        changed("Amount", [6000], "ask Ann"),
        changed("Activity", [10], "create Request"),
        changed("Performer", [7500], "BATCH"),
        changed("Invoice number", [100, 3000, 3500, 7400], "INV-7"),
        changed("Units", [7001], "several"),
    )
    return pl.concat([rows, rows[5000]]).drop("row")


@pytest.fixture(scope="module")
def folder(rows, tmp_path_factory):
    return in_files(rows, tmp_path_factory.mktemp("log") / "purchases")


@pytest.fixture
def both(run, dask, folder):
    def run_both(command, *options, log=folder):
        local = run(command, log, *options)
        remote = run(command, log, *options, "--scheduler", dask.scheduler_address)
        assert (local.code, remote.code) == (0, 0), (local.err, remote.err)
        return local, remote

    return run_both


def table(result):
    return pl.read_csv(StringIO(result.out), schema_overrides={"case_id": pl.String})


def assert_same_map(local, remote):
    local, remote = json.loads(local.out), json.loads(remote.out)
    assert local.keys() == remote.keys()
    for name, value in local.items():
        if isinstance(value, list):
            assert_frame_equal(pl.DataFrame(value), pl.DataFrame(remote[name]), rel_tol=1e-12)
        else:
            assert remote[name] == value


def test_a_folder_reads_as_its_rows_in_one_file(run, rows, folder, tmp_path):
    rows.write_csv(tmp_path / "log.csv")
    assert run("convert", folder).out == run("convert", tmp_path / "log.csv").out != ""


def test_folders_named_for_a_value_give_its_column(run, tmp_path):
    rows = pl.DataFrame({"case": ["1", "2"], "activity": ["a", "b"], "firm": ["007", "A/B"]})
    rows.write_parquet(tmp_path / "log", partition_by="firm")
    for path in (tmp_path / "log").rglob("*.parquet"):
        pl.read_parquet(path, hive_partitioning=False).drop("firm").write_parquet(path)
    found = pl.read_csv(StringIO(run("convert", tmp_path / "log").out), infer_schema=False)
    assert found["firm"].to_list() == ["007", "A/B"]


def test_the_summary_and_the_account_of_rows(both):
    local, remote = both("summary", "--json")
    summary = json.loads(remote.out)
    assert summary == json.loads(local.out)
    assert remote.err == local.err
    assert (summary["rows_set_aside"], summary["unreadable_values"]) == (2, 1)
    assert {"far_off_dates", "duplicate_events", "lookalike_activities"} <= {*summary["quality"]}


@pytest.mark.parametrize("kind", ["heuristic", "rare"])
def test_maps(both, kind):
    assert_same_map(*both("map", "--kind", kind, "--merge-activities"))


def test_rules_that_look_across_cases(both, file):
    local, remote = both("check", "--rules", file(RULES, "rules.toml"))
    assert (remote.out, remote.err) == (local.out, local.err)
    assert table(remote)["rule"].n_unique() == RULES.count("[[rule]]")


def test_filters_choose_cases_and_rules_see_all_their_steps(both, file):
    options = "--template", "purchase_to_pay", "--filters", file(FILTERS, "filters.toml")
    local, remote = both("check", *options)
    assert remote.out == local.out and table(remote).height


def test_a_small_log_is_fitted_whole(both):
    local, remote = both("score")
    assert remote.out == local.out and "sample" not in remote.out + remote.err


@pytest.mark.parametrize(
    "options", [(), ("--method", "isolation-forest"), ("--top", 30, "--by-amount")]
)
def test_a_large_log_is_fitted_once_on_its_sample(both, sampled, options):
    local, remote = both("score", *options)
    assert (remote.out, remote.err) == (local.out, local.err)
    assert "in a 39% sample." in remote.out and "learned from a 39% sample" in remote.err


def test_a_shared_identifier_is_found_wherever_the_other_case_is(both, sampled, rows):
    uses = rows.select("Order ID", "Invoice number").drop_nulls().unique()
    sharing = uses.filter(pl.len().over("Invoice number") > 1)["Order ID"].unique()
    scores = table(both("score")[1]).filter(pl.col("reasons").str.contains("Shares “Invoice"))
    assert sorted(scores["case_id"]) == sorted(sharing) and len(sharing) > 5
    count = f"; {len(sharing)} of {uses['Order ID'].n_unique():,} cases share one."
    assert scores["reasons"].str.contains(count, literal=True).all()


def test_a_saved_model(both, run, rows, tmp_path):
    rows.head(4000).write_csv(tmp_path / "earlier.csv")
    run("score", tmp_path / "earlier.csv", "--save-model", tmp_path / "m.model")
    local, remote = both("score", "--model", tmp_path / "m.model")
    assert (remote.out, remote.err) == (local.out, local.err)


@pytest.mark.parametrize("stage", ["Sorting rows by case", "Scoring each case"])
def test_a_worker_is_killed_part_way(both, dask, sampled, monkeypatch, stage):
    fetch, killed = Cluster.fetch, []

    def fetch_after_a_death(self, results, doing):
        if doing == stage and not killed:
            distributed.wait([results[0].future])
            [holder, *_] = self._client.who_has(results[0].future)[results[0].future.key]
            killed.append(self._client.run(os.getpid, workers=[holder])[holder])
            os.kill(killed[0], signal.SIGKILL)
        return fetch(self, results, doing)

    monkeypatch.setattr(Cluster, "fetch", fetch_after_a_death)
    dask.wait_for_workers(2)
    local, remote = both("score")
    assert killed and remote.out == local.out


def test_a_real_log_with_lifecycles_and_tied_times(both, run, public_data, tmp_path, monkeypatch):
    monkeypatch.setattr(shuffling, "CHUNK_SIZE", (30_000, 10**7))
    monkeypatch.setattr(shuffling, "PARTITION_SIZE", (20_000, 10**7))
    run("convert", public_data / "bpic2012.xes.gz", "--lifecycle", "all", "-o", tmp_path / "b.csv")
    rows = pl.read_csv(tmp_path / "b.csv", infer_schema=False).head(60_000)
    log = in_files(rows.sort("timestamp", maintain_order=True), tmp_path / "loans")
    local, remote = both("summary", "--json", log=log)
    assert json.loads(remote.out) == json.loads(local.out)
    assert json.loads(remote.out)["rows_folded"] > 10_000
    assert_same_map(*both("map", log=log))
    monkeypatch.setattr(case_sample, "SAMPLED_EVENTS", 10_000)
    local, remote = both("score", log=log)
    assert remote.out == local.out and "tied steps" in remote.out


@pytest.mark.parametrize(
    "command, rules, message",
    [
        (["check"], 'kind = "has_activity"\nactivity = "Pay invoce"', "Did you mean “Pay invoice”"),
        (["check"], 'kind = "attribute_value"\ncolumn = "Vendor"\nvalues = "V0"', "no value of"),
        (["score", "--method", "behaviour"], None, "On a cluster the method is one of"),
        (["score", "--cases", PURCHASES], None, "Parquet files alone"),
        (["summary", PURCHASES], None, "purchase_to_pay.csv is none"),
        (["summary", "--case", "Nope"], None, "no column named “Nope”"),
    ],
)
def test_refusals(run, dask, folder, file, command, rules, message):
    options = ["--rules", file(f"[[rule]]\n{rules}", "rules.toml")] if rules else []
    result = run(*command, folder, *options, "--scheduler", dask.scheduler_address)
    assert result.code == 2 and message in result.err and not result.out


def test_the_dashboard_opens_the_merged_map_and_the_top_cases(
    run, dask, folder, sampled, workspace, tmp_path, monkeypatch
):
    from streamlit.testing.v1 import AppTest

    from core.cli import dashboard
    from core.workspace.merged_runs import open_run
    from core.workspace.store import Workspace

    opened = {}
    monkeypatch.setattr(dashboard, "serve", lambda *_, address, **__: opened.update(address))
    assert run(folder, "--scheduler", dask.scheduler_address).code == 0
    run("export-workspace", "-o", tmp_path / "all.zip")
    monkeypatch.setenv("CASETRAIL_WORKSPACE", str(tmp_path / "elsewhere"))
    run("import-workspace", tmp_path / "all.zip")
    stored, local = open_run(Workspace.default(), opened["log"]), table(run("score", folder))
    assert_frame_equal(stored.table(), local.head(1000), check_dtypes=False)
    edges = json.loads(run("map", folder).out)["edges"]
    assert_frame_equal(stored.merged.graph.edges, pl.DataFrame(edges), rel_tol=1e-12)

    def shown(name):
        script = f"from pages.widgets.navigation import shown; shown({name!r})()"
        page = AppTest.from_string(script, default_timeout=60)
        page.query_params.update(opened, case=local["case_id"][1])
        assert not page.run().exception and not page.error
        return page

    assert shown("ranking").dataframe[0].value["case_id"][0] == local["case_id"][0]
    assert "**Rank 2** of 1,041" in shown("case").markdown[0].value
    assert shown("map").caption[0].value.startswith("All 1,041 cases")
    assert "needs the whole log" in shown("audit").info[0].value
    assert shown("load").title[0].value == "purchases"


def test_partitions_never_settle_a_decimal_mark_differently(run, dask, tmp_path):
    amounts = ["5"] * 6000
    amounts[4000], amounts[5000:5010] = "1,5", ["2.25"] * 10
    cases = [f"c{n}" for n in range(6000)]
    cases[5000:5010] = ["x"] * 10
    log = in_files(
        pl.DataFrame({"case": cases, "activity": "a", "amount": amounts}), tmp_path / "l"
    )
    result = run("summary", log, "--scheduler", dask.scheduler_address)
    assert result.code == 2 and "--decimal" in result.err


def test_no_scheduler_and_no_workers(run, folder, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    monkeypatch.setattr(cluster_module, "WAIT_FOR_WORKERS_SECONDS", 0)
    with local_cluster(workers=0) as idle:
        address = idle.scheduler_address
        assert "has no workers" in run("summary", folder, "--scheduler", address).err
    assert "No Dask scheduler answers" in run("summary", folder, "--scheduler", address).err
