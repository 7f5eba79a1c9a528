import math

import pytest

from core.scoring.drift import aspects_of, measure_drift
from tests.builders import log_from
from tests.core.scoring.saving.logs import payment_rows, payments

ROLES, COLUMNS = ("times", "performers", "amounts"), ("channel", "weight", "device_id")


def channels(**counts):
    values = [name for name, count in counts.items() for _ in range(count)]
    return log_from([{"case": str(n), "activity": "Pay", "by": v} for n, v in enumerate(values)])


def test_the_index_matches_a_hand_worked_example():
    aspects = aspects_of(channels(web=500, post=500), (), ["by"])
    (shift,) = measure_drift(channels(web=800, post=200), aspects).moved
    by_chance = 1 / 1000 + 1 / 1000
    assert shift.index == pytest.approx(0.3 * math.log(1.6) + 0.3 * math.log(2.5) - 2 * by_chance)
    assert (shift.title, shift.size) == ("“by”", "large")


@pytest.mark.parametrize("n_cases", [1, 10, 200])
def test_more_cases_of_the_same_process_show_no_drift(n_cases):
    aspects = aspects_of(payments(list(payment_rows(300))), ROLES, COLUMNS)
    later = payments(list(payment_rows(n_cases, seed=5, first=900)))
    assert measure_drift(later, aspects).notices == ["No drift from the training log stands out."]


def test_amounts_in_cents_and_a_new_value_are_named():
    rows = [row | {"amount": row["amount"] * 100} for row in payment_rows(seed=5)]
    rows[0]["channel"] = "fax"
    drift = measure_drift(payments(rows), aspects_of(payments(), ROLES, COLUMNS))
    assert [shift.title for shift in drift.moved] == ["Amount"]
    assert "“fax”" in drift.notices[1]
