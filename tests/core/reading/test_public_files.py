"""Public files open with no options, and agree with pandas, pm4py or the standard library."""

import gzip
from collections import Counter
from xml.etree import ElementTree

import pandas as pd
import pytest

from core import InputError, import_log
from core.amounts import cases_with_varying_amount, totals_by_rule
from core.writing.event_table import event_table


def pairs(log):
    return Counter(event_table(log).select("case_id", "activity").iter_rows())


@pytest.mark.parametrize(
    ("name", "separator", "case", "activity"),
    [
        ("formats/bupar_patients.csv", ",", "patient", "handling"),
        ("formats/celonis_style_Pizza_Event.csv", ";", "CASE_ID", "ACTIVITY_EN"),
        ("formats/disco_demo_ExampleLog.csv", ",", "Case ID", "Activity"),
        ("formats/disco_export_sepsis.csv", ";", "Case ID", "Activity"),
        ("injected/bpic13-0.3-3.csv.gz", ",", "case_id", "activity"),
        ("onboarding.zip", ",", "case:concept:name", "concept:name"),
    ],
)
def test_tables_agree_with_pandas(public_data, public_log, name, separator, case, activity):
    table = pd.read_csv(public_data / name, sep=separator, dtype=str, keep_default_na=False)
    assert pairs(public_log(name, lifecycle="all")) == Counter(
        zip(table[case], table[activity], strict=True)
    )


@pytest.mark.parametrize(
    "name",
    [
        "sepsis.xes.gz",
        "formats/apromore_L1_start_complete_overlapping.xes",
        "formats/pm4py_running-example.xes",
        "formats/processm_nasa-cev-1-10-splitted.xes.gz",
    ],
)
def test_xes_agrees_with_pm4py(public_data, public_log, name):
    import pm4py

    table = pm4py.read_xes(str(public_data / name), variant="iterparse", show_progress_bar=False)
    expected = dict(table.value_counts(["case:concept:name", "concept:name"]))
    assert pairs(public_log(name, lifecycle="all")) == expected


def test_mxml_agrees_with_a_tree_parser(public_data, public_log):
    name = "formats/cycle10.bpmn.mxml.gz"
    root = ElementTree.fromstring(gzip.decompress((public_data / name).read_bytes()))
    expected = Counter(
        (case.get("id"), step.text)
        for case in root.iter("ProcessInstance")
        for step in case.iter("WorkflowModelElement")
    )
    assert pairs(public_log(name, lifecycle="all")) == expected


@pytest.mark.parametrize("name", ["ocel20_example.jsonocel", "ocel20_example.sqlite"])
def test_ocel_agrees_with_pm4py(public_data, name):
    import pm4py

    ocel = pm4py.read_ocel2_sqlite(str(public_data / "formats/ocel20_example.sqlite"))
    for kind in ("Invoice", "Payment", "Purchase Order"):
        table = pm4py.ocel_flattening(ocel, kind)
        log, _ = import_log(public_data / "formats" / name, object_type=kind)
        assert pairs(log) == dict(table.value_counts(["case:concept:name", "concept:name"]))
    assert log.attributes["po_quantity"][log.case_events(0)].to_list()[:2] == [500, 600]


@pytest.mark.parametrize(
    ("name", "needs"),
    [
        ("formats/ocel20_example.sqlite", "--object-type"),
        ("formats/apromore_test11-encoding.csv", "--encoding"),
        ("formats/apromore_L1_empty_log.xes", "no events"),
        ("formats/opyenxes_random_log.xes", "no usable events"),
        ("formats/celonis_style_Pizza_Case.csv", "--rows-are-cases"),
        ("corporate_payments.csv.gz", "--rows-are-cases"),
    ],
)
def test_the_others_say_what_they_need(public_data, name, needs):
    with pytest.raises(InputError, match=needs):
        import_log(public_data / name)


def test_they_open_once_they_get_it(public_data, public_log):
    hebrew = public_log("formats/apromore_test11-encoding.csv", encoding="cp1255")
    assert (hebrew.n_events, hebrew.has_times) == (5, True)
    assert public_log("corporate_payments.csv.gz", rows_are_cases=True).n_cases == 189_470
    cases = public_data / "formats/celonis_style_Pizza_Case.csv"
    assert (
        public_log("formats/celonis_style_Pizza_Event.csv", cases=cases).roles.amount == "Revenue"
    )


def test_roles_of_the_onboarding_log(public_log):
    roles = public_log("onboarding.zip", lifecycle="all").roles
    assert (roles.label, roles.outcomes) == ("concept:fraud", ("concept:status",))


def test_amounts_and_accounts_of_the_purchasing_log(public_log):
    log = public_log("bpic2019_subset.xes.gz")
    assert (log.n_cases, log.n_events, cases_with_varying_amount(log)) == (15_182, 319_233, 3977)
    totals = totals_by_rule(log)
    assert [round(totals[rule][""] / 1e6) for rule in ("first", "max")] == [200, 754]
    assert all(name == "NONE" or name.startswith("batch") for name in log.roles.system_accounts)


def test_a_numbered_account_that_never_rests_is_no_person(public_log):
    assert public_log("bpic2012.xes.gz").roles.system_accounts == ("112",)
