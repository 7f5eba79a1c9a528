import json
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import ChoiceNeededError, InputError, benford_test
from core.audit.analytics.benford import BANDS, fewest_amounts, leading_digits
from tests.builders import log_from, payments


@given(
    st.integers(1, 10**14 - 1) | st.sampled_from([1, 3, 29999999, 10**14 - 1]),
    st.integers(-300, 290) | st.integers(-8, 3),
)
def test_leading_digits_are_those_of_the_decimal_text(digits, power):
    amount = np.array([float(Decimal(digits).scaleb(power))])
    assert leading_digits(amount, 1)[0] == int(str(digits)[0])
    assert leading_digits(amount, 2)[0] == int(f"{digits}0"[:2])


def test_every_amount_in_cents_has_its_own_digits():
    cents = np.arange(10, 100_000)
    assert leading_digits(cents / 100, 2).tolist() == [int(str(c)[:2]) for c in cents.tolist()]


def test_corporate_payments_match_nigrini(run, public_data):
    path = public_data / "corporate_payments.csv.gz"
    done = run("benford", path, "--digits", 2, "--min-amount", 10, "--json")
    result = json.loads(done.out)
    assert (result["n"], round(result["mad"], 5)) == (177_763, 0.00243)
    assert result["conformity"] == "nonconformity"
    assert "each row is read as a case" in done.err


def test_rows_that_share_a_case_id_are_not_read_as_cases(run, file):
    done = run("benford", file("case_id,amount\n1,10\n1,10\n2,30\n"))
    assert (done.code, done.out) == (2, "")


def test_a_thousand_perfect_amounts_are_too_few_for_two_digits():
    log = payments(10 ** np.random.default_rng(0).uniform(1, 5, 1000))
    assert benford_test(log, digits=2).conformity == "too few amounts"
    assert benford_test(log, digits=1).conformity != "too few amounts"


@pytest.mark.parametrize("digits", [1, 2])
def test_perfect_amounts_seldom_fail_once_there_are_enough(digits):
    law = np.log10(1 + 1 / np.arange(10 ** (digits - 1), 10**digits))

    def failures(n):
        shares = np.random.default_rng(0).multinomial(n, law, 3000) / n
        return (np.abs(shares - law).mean(axis=1) > BANDS[digits][-1]).mean()

    assert failures(fewest_amounts(digits)) < 0.06 < failures(fewest_amounts(digits) - 200)


def test_every_case_is_tested_or_accounted_for():
    result = benford_test(payments([0.3, 1000, 29.999999, 10, 0, -5, None]), min_amount=10)
    assert result.left_out == {"no amount": 1, "negative": 1, "zero": 1, "under 10": 1}
    assert (result.n, result.cases_with(1).tolist()) == (3, [1, 3])


def test_a_narrow_range_is_said_not_to_suit():
    assert "factor of 100" in benford_test(payments(np.linspace(40, 90, 700))).cautions[0]


def test_an_amount_that_varies_within_a_case_must_be_settled():
    rows = [{"case": "1", "activity": "Pay", "amount": amount} for amount in (10.0, 20.0)]
    with pytest.raises(ChoiceNeededError, match="--case-amount"):
        benford_test(log_from(rows))
    assert benford_test(log_from(rows, case_amount="sum")).case_digits.tolist() == [3]


def test_no_positive_amount_is_refused():
    with pytest.raises(InputError, match="No positive amount"):
        benford_test(payments([0, -1]))
