from collections import Counter
from datetime import datetime, timedelta
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from core.mining.case import (
    case_paths,
    case_performers,
    case_period,
    case_steps,
    case_values,
    find_cases,
)
from tests.builders import MONDAY, log_from, log_of

traces = st.lists(st.text("abc", min_size=1, max_size=8), min_size=1, max_size=6)


@given(traces)
def test_paths_equal_a_plain_count_in_order_of_first_appearance(traces):
    expected = [
        (source, target, count, sum(source + target in trace for trace in traces))
        for (source, target), count in Counter(pairwise(traces[-1])).items()
    ]
    paths = case_paths(log_of(*traces), len(traces) - 1)
    assert paths.select("source", "target", "count", "log_cases").rows() == expected


def test_a_wait_stands_beside_the_median_wait_of_the_log():
    log = log_from(
        [
            {"case": str(case), "activity": activity, "time": MONDAY + timedelta(minutes=at)}
            for case, minutes in enumerate([4, 120, 600])
            for activity, at in (("Approve", 0), ("Pay", minutes))
        ]
    )
    assert case_paths(log, 0).select("wait", "log_wait").rows() == [(240, 7200)]


def test_performers_are_set_against_who_else_does_the_activity():
    steps = [
        "1 Order ann",
        "1 Send",
        "1 Approve ann",
        "1 Approve ann",
        "2 Order ann",
        "2 Approve bo",
    ]
    log = log_from(
        [dict(zip(("case", "activity", "resource"), step.split(), strict=False)) for step in steps]
    )
    assert case_performers(log, 0).rows() == [
        ("ann", "Order", 1, 2, 2),
        ("ann", "Approve", 2, 2, 3),
        (None, "Send", 1, 1, 1),
    ]


def test_steps_and_period_keep_each_events_own_clock_and_source_row():
    log = log_from(
        [
            {"case": "1", "activity": "b", "time": datetime(2024, 1, 2, 1), "time_offset": -300},
            {"case": "2", "activity": "x", "time": None},
            {"case": "1", "activity": "a", "time": datetime(2024, 1, 1, 23), "time_offset": 60},
        ]
    )
    assert case_steps(log, 0).select("activity", "time", "wait", "source_row").rows() == [
        ("a", "2024-01-02 00:00:00 +01:00", None, 3),
        ("b", "2024-01-01 20:00:00 -05:00", 7200, 1),
    ]
    assert case_period(log, 0) == (datetime(2024, 1, 2, 0), datetime(2024, 1, 1, 20))
    assert case_period(log, 1) is None


def test_values_of_an_attribute_keep_every_digit():
    values = [20.0, None, 0.123456789, 20.0]
    log = log_from([{"case": "1", "activity": "a", "rate": value} for value in values])
    assert case_values(log, 0, "rate") == ["20", "0.123456789"]


def test_an_exact_id_wins_and_other_text_is_searched_as_written():
    log = log_from([{"case": name, "activity": "a"} for name in ("7", "007", "PO.1", "PO-1")])
    assert log.case_ids[find_cases(log, " 7 ")].to_list() == ["7"]
    assert log.case_ids[find_cases(log, "po")].to_list() == ["PO-1", "PO.1"]
    assert log.case_ids[find_cases(log, "o.")].to_list() == ["PO.1"]
    assert not find_cases(log, "(").size
