import pytest

from core import HasActivity, rank_cases
from core.scoring.basis import ranking_basis
from tests.builders import log_from, log_of


def test_the_basis_names_what_is_read_and_accounts_for_every_other_column():
    rows = [
        {"case": str(n), "activity": "Pay", "amount": n, "device id": f"d{n}", "fraud": n % 2}
        | {"shop": "abc"[n % 3], "shop copy": "xyz"[n % 3], "country": "NL"}
        for n in range(40)
    ]
    basis = ranking_basis(rank_cases(log_from(rows, label="fraud")))
    assert set(basis.looks_at) == {
        "The value of “shop”",
        "The amount, within its currency",
        "“device id” shared with another case",
    }
    assert set(basis.left_out) == {"fraud", "shop copy", "country"}
    assert basis.left_out["fraud"] == "the label"


@pytest.mark.parametrize("method", ["default", "isolation-forest"])
def test_the_basis_is_that_of_the_cases_fitted(method):
    log = log_of(*["ab"] * 20, *["abb"] * 5, *["ac"] * 9)
    assert ranking_basis(rank_cases(log, method=method, fit_on=HasActivity("b"))).n_cases == 25
