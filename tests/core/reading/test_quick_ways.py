"""The shortcuts for regular files give what the careful ways give."""

import random
from datetime import UTC, datetime, timedelta, timezone

import polars as pl
import pytest

from core import import_log
from core.reading.values.iso_times import read_iso_times
from core.reading.values.moments import parse_moments


def test_iso_times_equal_pythons():
    draw = random.Random(0)
    moments = [
        (datetime(1890, 1, 1) + timedelta(seconds=draw.uniform(0, 7e9)))
        .replace(tzinfo=timezone(timedelta(minutes=draw.choice([-570, -60, 0, 120, 345]))))
        .isoformat(timespec=draw.choice(["seconds", "milliseconds", "microseconds"]))
        for _ in range(40_000)  # more than one batch
    ]
    cells = [None, *moments, None, "2024-02-29T23:59:59Z", "2024-02-29T23:59:59.123456789-0130"]
    time, offset = read_iso_times(pl.Series(cells))
    expected = [cell and datetime.fromisoformat(cell) for cell in cells]
    assert time.to_list() == [it and it.astimezone(UTC).replace(tzinfo=None) for it in expected]
    assert offset.to_list() == [it and it.utcoffset().total_seconds() // 60 for it in expected]


@pytest.mark.parametrize(
    "odd",
    [
        *("2023-02-29 10:00:00", "2024-13-01 10:00:00", "2024-00-01 10:00:00"),
        *("2024-04-00 10:00:00", "2024-04-01 25:00:00", "2024-04-01 10:60:00"),
        *("2024-04-01 1x:00:00", "0000-04-01 10:00:00", "2024-04-01 10:00:61"),
    ],
)
def test_an_impossible_time_among_regular_ones_is_unreadable(odd):
    moments = parse_moments(pl.Series("at", ["2024-04-01 10:00:00", odd]))
    assert moments.time.to_list() == [datetime(2024, 4, 1, 10), None]
    assert moments.unreadable.to_list() == [False, True]
    assert moments.offset.null_count() == 2


def test_repeating_text_is_trimmed_and_dropped_rows_leave_no_names(tmp_path):
    rows = ["1,Pay,Ann,5.50,x", "1,Pay ,Ann ,5.50, ", "2, Order,,7.25,x "] * 5
    header = "case,activity,user,amount,note"
    path = tmp_path / "log.csv"
    path.write_text("\n".join([header, *rows, header, ",Lost,Bob,1.00,y", ""]))
    log, report = import_log(path)
    assert (log.activities, log.resources) == (("Order", "Pay"), ("Ann",))
    assert log.case_ids.to_list() == ["1", "2"]
    assert log.attributes["note"].to_list() == ["x", None] * 5 + ["x"] * 5
    assert log.attributes["note"].dtype == pl.String
    assert report.set_aside["reason"].to_list() == ["Repeats the header", "No case id"]
    assert report.amount_sums["used"] == {"": 91.25}
