import polars as pl
import pytest

from core.samples import SAMPLES
from sample_logs.__main__ import write_samples

BY_NAME = {sample.name: sample for sample in SAMPLES}


def events_with_kind(name):
    path = BY_NAME[name].path
    events = pl.read_csv(path, infer_schema_length=None)
    events = events.rename({events.columns[0]: "case_id"})
    truth = pl.read_csv(path.with_suffix(".truth.csv"))
    assert sorted(truth["case_id"]) == sorted(events["case_id"].unique())
    return events.join(truth, on="case_id", maintain_order="left").with_columns(
        pl.col("Timestamp").str.to_datetime("%Y-%m-%dT%H:%M:%S%:z")
    )


def times(activity):
    return activity_is(activity).sum()


def activity_is(name):
    return pl.col("Activity") == name


def performer(activity):
    return pl.col("Performer").filter(activity_is(activity)).first()


def test_the_generator_reproduces_the_shipped_files(tmp_path):
    write_samples(tmp_path)
    for sample in SAMPLES:
        for shipped in (sample.path, sample.path.with_suffix(".truth.csv")):
            assert (tmp_path / shipped.name).read_text() == shipped.read_text()
            assert shipped.stat().st_size < 1_000_000


@pytest.mark.parametrize("name", BY_NAME)
def test_rows_and_ids_follow_the_order_of_time(name):
    events = events_with_kind(name)
    assert events["Timestamp"].is_sorted()
    assert events["case_id"].unique(maintain_order=True).is_sorted()


@pytest.mark.parametrize(
    ("kind", "sign"),
    [
        ("self_approval", performer("Create order") == performer("Approve order")),
        ("duplicate_payment", times("Pay invoice") > times("Payment returned") + 1),
        ("changed_bank_details", times("Change bank details") > times("Verify bank details")),
        (
            "skipped_receipt",
            (times("Pay invoice") > 0) & (times("Receive goods") + times("Confirm service") == 0),
        ),
    ],
)
def test_a_purchase_scheme_shows_in_its_own_cases_and_no_others(kind, sign):
    cases = events_with_kind("purchase_to_pay").group_by("case_id", "kind").agg(shows=sign)
    planted = set(cases.filter(kind=kind)["case_id"])
    assert planted
    assert set(cases.filter("shows")["case_id"]) == planted


def test_split_orders_come_together_just_under_the_limit():
    events = events_with_kind("purchase_to_pay")
    requests = events.filter(activity_is("Create request"))
    split = requests.filter(kind="split_order")
    purchases = split.group_by("Vendor", "Performer").agg(
        pl.col("Amount").sum(), days=(pl.col("Timestamp").max() - pl.col("Timestamp").min())
    )
    assert split["Amount"].is_between(4500, 5000, closed="left").all()
    assert purchases["Amount"].min() > 5000
    assert purchases["days"].max().days < 4
    assert events.filter(activity_is("Second approval"))["Amount"].min() >= 5000


def test_the_fraud_label_is_the_truth_and_only_rings_crowd_a_device():
    cases = events_with_kind("account_onboarding").unique("case_id")
    assert (cases["Fraud"] == (cases["kind"] != "normal")).all()
    crowded = cases.select(pl.len().over("Device") > 2).to_series()
    assert crowded.any()
    assert (crowded == (cases["kind"] == "device_ring")).all()


def test_a_takeover_is_a_burst_of_online_payments():
    stolen = events_with_kind("card_payments").filter(kind="account_takeover")
    bursts = stolen.group_by("Customer").agg(
        pl.len(), lasts=pl.col("Timestamp").max() - pl.col("Timestamp").min()
    )
    assert set(stolen["Channel"]) == {"Online"}
    assert bursts["len"].min() >= 3
    assert bursts["lasts"].max().days < 1
