from datetime import date, timedelta

from core import import_log
from core.reading.quality import quality_findings
from tests.builders import log_of


def test_each_kind_of_oddity_is_counted(file):
    days = [date(2024, 1, 1) + timedelta(days=n) for n in (*range(30), *range(60, 90))]
    path = file(
        "case,activity,start,end,user\n"
        + "".join(f"n{day},Pay,{day},{day},u\n" for day in days)
        + "1,Pay,2024-01-02,2024-01-02,u\n1,Pay,2024-01-02,2024-01-02,u\n"
        "2,Order,2024-01-02,2024-01-03,u\n2,pay,2024-01-01,2024-01-03,\n"
        "3,Pay,2024-01-09,2024-01-08,u\n4,Pay,1900-01-01,1900-01-01,u\n5,Pay,2024-01-09,,u\n"
    )
    findings = {finding.kind: finding for finding in quality_findings(import_log(path)[0])}
    assert {kind: finding.count for kind, finding in findings.items()} == dict.fromkeys(
        (
            *("duplicate_events", "tied_times", "ends_before_starts", "far_off_dates"),
            *("missing_times", "gaps_in_period", "missing_performers", "unpaired_starts"),
            "lookalike_activities",
        ),
        1,
    )
    assert "31 Jan 2024 to 29 Feb 2024" in findings["gaps_in_period"].sentence
    assert import_log(path, merge_activities=True)[0].activities == ("Order", "Pay")


def test_a_clean_log_has_no_findings():
    assert quality_findings(log_of("ABC", "AB", "AAB")) == []


def test_a_log_whose_every_step_is_far_off(file):
    log, _ = import_log(file("case,activity,start,end\n1,A,1999-01-01,2024-01-01\n"))
    assert [finding.kind for finding in quality_findings(log)] == ["far_off_dates"]
