from datetime import datetime, timedelta

from core.mining.timeline import MOST_MARKS, case_timeline
from tests.builders import MONDAY, log_from, log_of


def test_the_axis_keeps_one_clock_so_that_a_later_step_is_never_drawn_earlier():
    log = log_from(
        [
            {"case": "1", "activity": "a", "time": MONDAY, "time_offset": 60},
            {"case": "1", "activity": "b", "time": None},
            {
                "case": "1",
                "activity": "c",
                "time": MONDAY + timedelta(hours=1),
                "time_offset": -300,
            },
        ]
    )
    timeline = case_timeline(log, 0)
    assert timeline.marks["at"].to_list() == [datetime(2024, 1, 1, 10), datetime(2024, 1, 1, 11)]
    assert (timeline.offset, timeline.untimed) == (60, 1)


def test_without_times_steps_stand_in_their_order():
    timeline = case_timeline(log_from([{"case": "1", "activity": name} for name in "ba"]), 0)
    assert not timeline.by_time
    assert timeline.marks.select("activity", "at").rows() == [("b", 1), ("a", 2)]


def test_a_long_case_is_thinned_but_keeps_its_one_rare_step():
    timeline = case_timeline(log_of("ab" * 2000 + "x" + "ab" * 2000), 0)
    assert timeline.marks.height <= MOST_MARKS
    assert timeline.marks.height + timeline.covered == 8001
    assert timeline.marks.filter(activity="x")["step"].to_list() == [4001]
