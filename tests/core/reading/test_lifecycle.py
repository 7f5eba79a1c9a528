import json
from collections import deque
from datetime import timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import import_log, summarize
from tests.builders import MONDAY, traces_of


def read(rows, **settings):
    """Rows are (case, activity, transition), a minute apart, each by another performer."""
    table = pl.DataFrame(rows, schema=["case", "activity", "lifecycle"], orient="row")
    times = [MONDAY + timedelta(minutes=n) for n in range(len(rows))]
    extra = {"timestamp": times, "resource": [f"p{n + 1}" for n in range(len(rows))]}
    return import_log(table.hstack(pl.DataFrame(extra)), **settings)


ROWS = [
    ("1", "Check", "schedule"),
    ("1", "Check", "START"),
    ("1", "Call", "complete"),
    ("1", "Check", "Complete"),
    ("1", "Pay", "start"),
    ("1", "File", "finished"),
    ("2", "Check", "schedule"),
]


def test_a_step_has_its_completions_position_and_performer():
    log, report = read(ROWS)
    assert traces_of(log) == {"1": ["Call", "Check", "Pay", "File"], "2": ["Check"]}
    assert log.resources[log.resource[1]] == "p4"
    assert log.work[1] == 120
    assert log.events["unfinished"].to_list() == [False, False, True, False, True]
    assert (report.rows_used, report.rows_folded, report.rows_set_aside) == (5, 2, 0)
    assert "finished" in report.notices[0]


def test_the_other_modes():
    assert read(ROWS, lifecycle="all")[0].n_events == 7
    assert traces_of(read(ROWS, lifecycle="named")[0])["2"] == ["Check+schedule"]
    log, report = read(ROWS, lifecycle="complete")
    assert traces_of(log) == {"1": ["Call", "Check", "File"]}
    assert report.set_aside.select("row", "case").rows() == [(7, "2")]
    assert (report.rows_used, report.rows_folded) == (3, 3)


def test_instances_decide_which_start_is_whose(file):
    log, _ = import_log(
        file(
            "case,activity,lifecycle,activity instance\n"
            "1,A,start,x\n1,A,start,y\n1,A,complete,y\n1,A,complete,x\n"
        )
    )
    assert log.events.select("start_row", "source_row").rows() == [(3, 4), (2, 5)]


def test_an_amount_on_a_folded_row_is_kept(file):
    log, report = import_log(
        file("case,activity,lifecycle,amount\n1,A,schedule,50\n1,A,complete,\n")
    )
    assert summarize(log).total_amount == {"": 50}
    assert report.amount_sums["folded"] == {"": 50}


@given(
    st.lists(
        st.tuples(
            st.sampled_from("12"),
            st.sampled_from("AB"),
            st.sampled_from(["start", "start", "complete", "complete", "schedule", "ate_abort"]),
        ),
        min_size=1,
        max_size=25,
    )
)
def test_folding_equals_a_queue_of_open_starts(rows):
    waiting, steps = {}, {}
    for row, (case, activity, transition) in enumerate(rows, start=1):
        queue = waiting.setdefault((case, activity), deque())
        if transition == "start":
            queue.append(row)
            steps[row] = None
        elif transition != "schedule":
            start = queue.popleft() if queue else None
            if transition == "complete":
                steps.pop(start, None)
                steps[row] = start
    with_steps = {rows[row - 1][0] for row in steps}
    steps |= {row: None for row, (case, *_) in enumerate(rows, 1) if case not in with_steps}

    log, report = read(rows)
    assert dict(log.events.select("source_row", "start_row").iter_rows()) == steps
    assert report.rows_used + report.rows_folded == len(rows)


@pytest.mark.parametrize("lifecycle", ["all", "named", "complete"])
def test_bpic2012_has_its_published_counts(public_data, public_log, lifecycle):
    expected = json.loads((public_data / "bpic2012.expected.json").read_text())[lifecycle]
    found = summarize(public_log("bpic2012.xes.gz", lifecycle=lifecycle)).to_dict()
    del expected["edges"]
    assert {name: found[name] for name in expected} == expected
    assert found["total_amount"] == {"": 177_634_511}


def test_bpic2012_folds_to_its_completions_and_three_unpaired_starts(public_log):
    log = public_log("bpic2012.xes.gz")
    assert (log.n_events, log.events["unfinished"].sum()) == (164_509, 3)
