from collections import Counter
from datetime import datetime, timedelta
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.features.columns import columns_left_out
from core.features.encoding import MOST_PERFORMERS, encode_cases, encode_with
from core.features.feature import Feature, Kind
from core.features.statements import statement
from tests.builders import MONDAY, log_from, log_of


def by_name(log):
    encoding = encode_cases(log)
    return {feature.name: encoding.values(feature).tolist() for feature in encoding.features}


def one_event_cases(count=60, **columns):
    return [
        {"case": str(n), "activity": "Pay", "time": MONDAY + timedelta(minutes=n)}
        | {name: value(n) for name, value in columns.items()}
        for n in range(count)
    ]


def test_a_hand_worked_log():
    steps = [
        ("1", "Order", 0, "Ann", 100.0, "North"),
        ("1", "Pay", 1, "Bob", 100.0, "North"),
        ("2", "Order", 0, "Ann", 250.0, "South"),
        ("2", "Pay", 14, "Ann", 250.0, None),
        ("2", "Pay", 15, "batch", 250.0, None),
        ("3", "Order", 0, "Bob", None, "North"),
    ]
    names = ("case", "activity", "time", "resource", "amount", "team")
    rows = [dict(zip(names, step, strict=True)) for step in steps]
    rows = [row | {"time": MONDAY + timedelta(hours=row["time"])} for row in rows]
    found = by_name(log_from(rows, system_accounts=("batch",)))
    assert found.pop("Amount")[:2] == [100, 250]
    assert found.pop("Longest wait before “Pay”")[:2] == [3600, 14 * 3600]
    assert found == {
        "Number of steps": [2, 3, 1],
        "Duration": [3600, 15 * 3600, 0],
        "Has no amount": [0, 0, 1],
        "Times “Pay” occurs": [1, 2, 0],  # "Order" is constant, and Ann's steps repeat this
        "People involved": [2, 1, 1],
        "Steps by “Bob”": [1, 0, 1],
        "Steps by “batch”": [0, 1, 0],
    }


@given(st.lists(st.text("abcd", min_size=1, max_size=6), min_size=1, max_size=12))
def test_each_count_that_varies_is_kept_exactly_once(traces):
    encoding = encode_cases(log_of(*traces))
    columns = [tuple(column.tolist()) for column in encoding.columns]
    assert len(set(columns)) == len(columns)
    assert all(len(set(column)) > 1 for column in columns)
    for activity in "abcd":
        counts = tuple(Counter(trace)[activity] for trace in traces)
        assert (counts in columns) == (len(set(counts)) > 1)


def test_a_count_past_255_does_not_wrap():
    assert by_name(log_of("a" * 300 + "b", "abb"))["Times “a” occurs"] == [300, 1]


def test_labels_outcomes_identifiers_and_dates_are_no_evidence():
    rows = one_event_cases(
        fraud=lambda n: n % 2,
        fraud_scenario=lambda n: n % 4,
        status=lambda n: "ab"[n % 3 == 0],
        vendor=lambda n: f"V{n % 7}",
        InvoiceNo=lambda n: n * n % 41,
        row=lambda n: n * 7 % 60,
        note=lambda n: f"note {n}",
        elapsed=lambda n: n * 60.5,
        customerid=lambda n: n * 7 % 25,
        LIFNR=lambda n: n * 3 % 29,
        booked=lambda n: f"2024-Q{n % 4 + 1}",
        paid=lambda n: n * 11 % 23,
    )
    log = log_from(rows, label="fraud", outcomes=("status",), entities=("vendor",))
    assert list(by_name(log)) == ["“paid”"]
    assert columns_left_out(log)["elapsed"] == "rises or falls with the date"


def test_moving_a_log_by_whole_weeks_changes_no_feature():
    rows = one_event_cases(time=lambda n: MONDAY + timedelta(hours=7 * n))
    later = [row | {"time": row["time"] + timedelta(weeks=99)} for row in rows]
    assert by_name(log_from(rows)) == by_name(log_from(later)) != {}


def test_night_and_weekend_follow_the_local_clock_and_skip_bare_dates():
    moments = [(datetime(2024, 1, 5, 23, 30), 60), (datetime(2024, 1, 2, 21), 120), (MONDAY, 0)]
    moments.append((datetime(2024, 1, 3), 0))
    rows = one_event_cases(4, time=lambda n: moments[n][0], time_offset=lambda n: moments[n][1])
    assert by_name(log_from(rows)) == {
        "Steps at night (22:00 to 06:00)": [1, 1, 0, 0],
        "Steps at the weekend": [1, 0, 0, 0],
    }


def test_numeric_codes_are_categories_and_currencies_stay_apart():
    rows = one_event_cases(
        6,
        amount=lambda n: 10.0 * n,
        unit=lambda n: "JPY" if n > 3 else "EUR",
        company_code=lambda n: 1000 + 1000 * (n == 2),
    )
    found = by_name(log_from(rows, currency="unit"))
    np.testing.assert_equal(found["Amount in JPY"], [np.nan] * 4 + [40, 50])
    assert found["“company_code” is “2000”"] == [0, 0, 1, 0, 0, 0]
    assert "“company_code” is “1000”" not in found


def test_attributes_that_change_within_a_case_are_aggregated():
    rows = one_event_cases(
        6, case=lambda n: str(n // 2), size=[1, 5, 2, 2, 7, 3].__getitem__, via="xyxxyy".__getitem__
    )
    found = by_name(log_from(rows))
    assert found["Lowest “size”"] == [1, 2, 3]
    assert found["Highest “size”"] == [5, 2, 7]
    assert found["Steps where “via” is “x”"] == [1, 2, 0]


def test_performers_past_the_limit_share_one_feature():
    log = log_from(one_event_cases(3000, resource=lambda n: f"user {n}", time=lambda n: MONDAY))
    found = by_name(log)
    assert len(found) == MOST_PERFORMERS + 1
    assert sum(found["Steps by less active performers"]) == 3000 - MOST_PERFORMERS


def test_counts_hold_where_names_times_cases_pass_32_bits():
    ids = np.arange(70_000).astype(str)
    log = log_from({"case": ids, "activity": ["Pay"] * len(ids), "resource": ids})
    (column,) = encode_with(log, [Feature("performer", "9999")]).columns
    assert np.flatnonzero(column).tolist() == [log.case_index("9999")]


def test_features_carry_over_by_name():
    features = [Feature("activity", "c"), Feature("activity", "a")]
    features.append(Feature("other_activities", besides=("a", "c")))
    encoding = encode_with(log_of("ccz", "bzc"), features)
    assert [column.tolist() for column in encoding.columns] == [[2, 1], [0, 0], [1, 2]]


def test_a_column_that_is_missing_or_no_longer_numeric_is_named():
    features = [Feature("number", column="size")]
    with pytest.raises(InputError, match="“size”, which this log lacks"):
        encode_with(log_of("a"), features)
    with pytest.raises(InputError, match="“size” as numbers"):
        encode_with(log_from(one_event_cases(2, size=lambda n: "large")), features)


@pytest.mark.parametrize("kind", get_args(Kind))
def test_every_kind_of_feature_has_words(kind):
    feature = Feature(kind, "{subject}", "{column}")
    assert feature.name
    assert statement(feature, 0) != statement(feature, 1)
