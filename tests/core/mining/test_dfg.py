import json
from datetime import timedelta

import pytest

from core.mining.dfg import directly_follows
from tests.builders import MONDAY, log_from, log_of


def at(minutes):
    return MONDAY + timedelta(minutes=minutes)


def test_counts_cases_starts_and_ends_by_hand():
    graph = directly_follows(log_of("ABABC", "ABC", "C"))
    assert graph.edges.select("source", "target", "count", "cases").rows() == [
        ("A", "B", 3, 2),
        ("B", "C", 2, 2),
        ("B", "A", 1, 1),
    ]
    assert graph.activities.select("activity", "count", "cases", "starts", "ends").rows() == [
        ("A", 3, 2, 2, 0),
        ("B", 3, 2, 0, 0),
        ("C", 3, 3, 1, 3),
    ]
    assert graph.start_activities.rows() == [("A", 2, 2 / 3), ("C", 1, 1 / 3)]
    assert graph.end_activities.rows() == [("C", 3, 1)]


def test_a_wait_ends_when_work_starts_and_missing_times_are_left_out():
    rows = []
    for case, (start, end) in enumerate([(10, 15), (20, 21), (90, 120), (None, None)]):
        rows.append({"case": str(case), "activity": "A", "time": at(0), "start": None})
        times = {"time": end and at(end), "start": start and at(start)}
        rows.append({"case": str(case), "activity": "B", **times})
    graph = directly_follows(log_from(rows))
    assert graph.edges.rows() == [("A", "B", 4, 4, 1200, 2400, 5400, 7200)]
    work = graph.activities.select("median_work", "mean_work", "max_work", "total_work")
    assert work.rows() == [(None,) * 4, (300, 720, 1800, 2160)]


def test_a_log_without_times_has_unknown_waits_not_zero():
    graph = directly_follows(log_from([{"case": "1", "activity": step} for step in "AB"]))
    assert graph.edges.rows() == [("A", "B", 1, 1, None, None, None, None)]


@pytest.mark.parametrize("lifecycle", ["all", "named", "complete"])
def test_bpic_2012_has_its_known_edges(public_data, public_log, lifecycle):
    known = json.loads((public_data / "bpic2012.expected.json").read_text())[lifecycle]
    graph = directly_follows(public_log("bpic2012.xes.gz", lifecycle=lifecycle))
    assert graph.edges.height == known["edges"]
    assert graph.edges["count"].sum() == known["events"] - known["cases"]
    assert {row[0]: row[1] for row in graph.start_activities.rows()} == known["start_activities"]
    assert {row[0]: row[1] for row in graph.end_activities.rows()} == known["end_activities"]
