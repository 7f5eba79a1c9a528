from datetime import timedelta

import pytest

from core import (
    ChoiceNeededError,
    InputError,
    exact_duplicates,
    near_duplicates,
    round_amounts,
    sequence_gaps,
    stratify,
)
from tests.builders import MONDAY, payments

INVOICES = [
    ("A", "INV-07", 0, 120.0),
    ("A", "INV-07", 0, 120.0),  # the same again
    ("B", "INV-1", 0, 300.0),
    ("B", "inv 001", 0, 300.0),  # spelled differently
    ("C", "5", 0, 75.0),
    ("C", "5", 7, 75.0),  # a week later
    ("C", "5", 15, 75.0),  # too late
    ("D", "6", 0, 1000.0),
    ("D", "6", 0, 990.0),  # 1% less
    ("E", "8", 0, 1450.0),
    ("E", "8", 0, 1540.0),  # digits swapped
    ("F", "9", 0, 61.0),
    ("G", "9", 0, 61.0),  # another vendor
    (None, "3", 0, 5.0),
    (None, "3", 0, 5.0),  # blanks are not equal
    ("H", "4", 0, 20.0),
    ("H", "4", 0, -20.0),  # a credit note
]


def invoices():
    vendors, numbers, days, amounts = zip(*INVOICES, strict=True)
    times = [MONDAY + timedelta(days=day) for day in days]
    return payments(amounts, vendor=vendors, invoice=numbers, time=times)


def test_exact_duplicates():
    found = exact_duplicates(invoices(), same=["vendor", "invoice"])
    assert found.to_pandas()["case_ids"].map(list).tolist() == [["1", "2"]]
    assert found.by_case()["repeated_amount", "case_id"].rows() == [(120, "1"), (120, "2")]


def test_near_duplicates_differ_in_one_respect():
    rows = near_duplicates(invoices(), same=["vendor", "invoice"]).rows
    assert dict(rows["differs_in", "members"].rows()) == {
        "“invoice”, by its spelling": [2, 3],
        "Day, by up to 7 days": [4, 5],
        "Amount, by up to 1%": [7, 8],
        "Amount, by the order of its digits": [9, 10],
        "“vendor”": [11, 12],
    }


def test_currencies_are_kept_apart():
    log = payments([5, 5, 70], currency=["EUR", "USD", "USD"])
    assert exact_duplicates(log).to_pandas().empty
    assert near_duplicates(log).by_case().is_empty()
    with pytest.raises(ChoiceNeededError, match="never added"):
        stratify(log)
    assert stratify(log, currency="usd").rows["amount"].sum() == 75


def test_an_unknown_column_is_named():
    with pytest.raises(InputError, match="Did you mean “vendor”"):
        exact_duplicates(invoices(), same=["vendr"])


def test_round_amounts():
    rows = round_amounts(payments([1000, -200, 30, 99.99, 100.01, 0, None])).rows
    assert rows["multiple_of", "members"].rows() == [(10, [0, 1, 2]), (100, [0, 1]), (1000, [0])]


def test_each_series_has_its_own_gaps():
    numbers = ["A-008", "A-011", "A-012", "A-012", "B-1", "B-2", "B-4", "none"]
    gaps = sequence_gaps(payments([1] * 8, number=numbers), "number")
    assert gaps.rows.drop("within").rows() == [
        ("A-009", "A-010", 2, [0, 1]),
        ("B-3", "B-3", 1, [5, 6]),
    ]
    assert "more than one case: 1 number" in gaps.summary
    log = payments([1] * 4, number=[1.0, 2.0, 7.0, 9.0], vendor="xxyy")
    assert sequence_gaps(log, "number", within="vendor").rows["first_missing"].to_list() == ["8"]
    assert sequence_gaps(log).rows.is_empty()


def test_strata_hold_every_case_once():
    rows = stratify(payments([99.99, 100, 500, 0, -3, None]), limits=[500, 100]).rows
    assert rows["band", "amount", "members"].rows() == [
        ("Under 100", 99.99, [0]),
        ("100 to under 500", 100, [1]),
        ("500 or more", 500, [2]),
        ("Negative", -3, [4]),
        ("Zero", 0, [3]),
        ("No amount", 0, [5]),
    ]
    assert stratify(payments([-1])).rows["band"].to_list() == ["Negative"]
