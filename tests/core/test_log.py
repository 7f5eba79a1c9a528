from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.amounts import amount_totals, case_amounts, varying_amount_notice
from core.mining.variants import find_variants
from tests.builders import MONDAY, log_from, log_of, traces_of

traces = st.lists(st.text("ABC", min_size=1, max_size=5), min_size=1, max_size=12)


@given(st.lists(st.tuples(st.sampled_from("xy"), st.none() | st.integers(0, 3)), min_size=1))
def test_ties_keep_file_order_and_an_event_without_a_time_keeps_its_place(rows):
    log = log_from(
        [
            {"case": case, "activity": str(n), "time": hour if hour is None else at(hour)}
            for n, (case, hour) in enumerate(rows)
        ]
    )
    for case, steps in traces_of(log).items():
        own = [(hour, n) for n, (owner, hour) in enumerate(rows) if owner == case]
        timed = iter(sorted(row for row in own if row[0] is not None))
        assert steps == [str(n if hour is None else next(timed)[1]) for hour, n in own]


def at(hour):
    return MONDAY + timedelta(hours=hour)


@given(traces)
def test_cases_share_a_variant_only_if_their_steps_are_equal(traces):
    variants = find_variants(log_of(*traces))
    assert [traces[case] for case in variants.first_case[variants.of_case]] == traces
    assert list(variants.n_cases) == sorted(map(traces.count, set(traces)), reverse=True)


@given(traces)
def test_a_part_of_a_log_keeps_its_names(traces):
    log = log_of(*traces)
    part = log.keep_events(log.activity != 0)
    kept = {
        case: [s for s in steps if s != log.activities[0]] for case, steps in traces_of(log).items()
    }
    assert traces_of(part) == {case: steps for case, steps in kept.items() if steps}
    assert part.activities == log.activities[1:]


def test_a_wait_runs_from_one_steps_end_to_the_next_ones_start():
    spans = [(0, 1), (3, 4), (2, 6)]
    log = log_from(
        [{"case": "1", "activity": "A", "start": at(a), "time": at(b)} for a, b in spans]
    )
    np.testing.assert_equal(log.wait, [np.nan, 7200, 0])
    assert log.case_durations.tolist() == [6 * 3600]


@pytest.mark.parametrize(
    ("rule", "expected"), [(None, 3), ("first", 2), ("last", 3), ("max", 9), ("sum", 14)]
)
def test_a_cases_amount_counts_once(rule, expected):
    amounts = [("1", None), ("1", 2.0), ("1", 9.0), ("1", 3.0), ("1", None), ("2", None)]
    log = log_from(
        [{"case": c, "activity": "A", "amount": a} for c, a in amounts], case_amount=rule
    )
    np.testing.assert_equal(case_amounts(log), [expected, np.nan])
    assert amount_totals(log) == {"": expected}
    assert (varying_amount_notice(log) is None) == (rule is not None)
