from datetime import datetime

import polars as pl
import pytest

from core import ChoiceNeededError, InputError, import_log
from core.reading.values.moments import parse_moments, parse_together
from core.reading.values.numbers import parse_numbers
from core.writing.event_table import event_table


def column(*cells):
    return pl.Series("column", cells, dtype=pl.String)


@pytest.mark.parametrize(
    ("text", "utc", "offset"),
    [
        ("2024-02-01T09:00:00.123456789+05:30", "2024-02-01 03:30:00.123456", 330),
        ("2024-02-01 09:00:00 -0330", "2024-02-01 12:30", -210),
        ("2024-02-01T09:00Z", "2024-02-01 09:00", 0),
        ("2024-02-01T09:00:00+01:00[Europe/Paris]", "2024-02-01 08:00", 60),
        ("Thu Feb 01 09:00:00 CET 2024", "2024-02-01 08:00", 60),
        ("Thu, 01 Feb 2024 09:00:00 GMT", "2024-02-01 09:00", 0),
        ("01FEB2024:09:00:00", "2024-02-01 09:00", None),
        ("1. März 2024, 09:30", "2024-03-01 09:30", None),
        ("March 4th, 2024 at 3:04 pm", "2024-03-04 15:04", None),
        ("2/13/2024 12:05 AM", "2024-02-13 00:05", None),
        ("2/13/2024 12:05 PM", "2024-02-13 12:05", None),
        ("09:15 13/02/2024", "2024-02-13 09:15", None),
        ("2024-02-01 24:00", "2024-02-02 00:00", None),
        ("20240201T093000Z", "2024-02-01 09:30", 0),
        ("1706778000123", "2024-02-01 09:00:00.123", 0),
        ("45323,375", "2024-02-01 09:00", None),
    ],
)
def test_spellings_of_a_time(text, utc, offset):
    moments = parse_moments(column(text))
    assert (moments.time[0], moments.offset[0]) == (datetime.fromisoformat(utc), offset)


@pytest.mark.parametrize(
    "text", ["2024-02-30", "2024-02-01 25:00", "2024-13-01", "soon", "2024-02-01 09:00 IST", "12"]
)
def test_what_is_no_time_is_never_guessed(text):
    moments = parse_moments(column("2024-02-01", "2024-02-02", text))
    assert moments.unreadable.to_list() == [False, False, True]
    assert moments.time[2] is None


def test_the_last_of_many_dates_settles_the_order():
    moments = parse_moments(column(*["03/04/2024"] * 5000, "04/13/2024"))
    assert moments.time[0] == datetime(2024, 3, 4)


def test_one_column_settles_the_order_for_another():
    _, starts = parse_together([column("13/04/2024"), column("03/04/2024")])
    assert starts.time[0] == datetime(2024, 4, 3)


@pytest.mark.parametrize(
    "cells", [("03/04/2024",), ("13/04/2024", "04/13/2024"), ("24-02-01", "24-03-13")]
)
def test_dates_that_leave_the_order_open_are_asked_about(cells):
    with pytest.raises(ChoiceNeededError, match="--date-format"):
        parse_moments(column(*cells))


def test_a_pattern_reads_any_other_spelling():
    assert parse_moments(column("2024/032 9h"), "%Y/%j %Hh").time[0] == datetime(2024, 2, 1, 9)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "5.50"], [1234, 5.5]),
        (["1.234", "5,50"], [1234, 5.5]),
        (["1.234", "0.125"], [1.234, 0.125]),
        (["1 234,50 €", "80,25-", "−3"], [1234.5, -80.25, -3]),
        (["1'234.50", "USD 7", "$(3.10)", "1,23,456.00"], [1234.5, 7, -3.1, 123456]),
        (["1.5E3", "n/a", "1.2.3", "12 34"], [1500, None, None, None]),
    ],
)
def test_spellings_of_a_number(cells, values):
    assert parse_numbers(column(*cells)).values.to_list() == values


@pytest.mark.parametrize("cells", [["1,234"], ["1.234", "7"], ["1.5", "1,5", "1,234"]])
def test_numbers_that_leave_the_decimal_mark_open_are_asked_about(cells):
    with pytest.raises(ChoiceNeededError, match="--decimal"):
        parse_numbers(column(*cells))


def test_a_time_zone_sets_the_clock_of_an_export_in_utc(file):
    path = file(
        "case,activity,timestamp\n1,A,2024-01-15T23:30:00Z\n1,B,2024-07-15 23:30\n1,C,2024-08-01\n"
    )
    log, _ = import_log(path, timezone="america/new_york")
    assert event_table(log)["timestamp"].to_list() == [
        "2024-01-15T18:30:00-05:00",
        "2024-07-15T19:30:00-04:00",
        "2024-08-01T00:00:00-04:00",
    ]
    with pytest.raises(InputError, match="Europe/Paris"):
        import_log(path, timezone="Europe/Pariss")


def test_attributes_get_a_type_from_their_whole_column(file):
    rows = "".join(f"{n},A,{n},{n},13.01.2024,{n},INV{n}\n" for n in range(1, 3000))
    last = "0,A,0.5,007,14.01.2024,1,INV1\n"
    log, _ = import_log(file("case,activity,weight,zone,due,Vendor no,paper\n" + rows + last))
    assert log.attributes.row(0) == (0.5, "007", "2024-01-14", "1", "INV1")
    assert log.roles.dates == ("due",)
