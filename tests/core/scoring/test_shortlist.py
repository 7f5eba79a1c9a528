from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import ChoiceNeededError, InputError, Ranking, rank_cases, shortlist
from tests.builders import log_from


def ranked(scores, amounts, units=None, *, method="default", kinds=None):
    rows = [
        {"case": str(n), "activity": "a", "amount": amount, "unit": units[n] if units else "EUR"}
        for n, amount in enumerate(amounts)
    ]
    scored = SimpleNamespace(values=np.array(scores, float), reason_kinds=lambda: kinds or {})
    return Ranking(log_from(rows, currency="unit"), method, None, scored)


def test_ten_times_the_amount_is_one_point_and_no_case_vanishes():
    # Score plus log10(size): 4, 5, 4.5 for the credit, 4.2 at the median of 1,000, and zero last.
    ranking = ranked([3, 2, 0.5, 1.2, 9], [10, 1000, -10_000, None, 0])
    chosen = shortlist(ranking, by_amount=True, top=3)
    assert chosen.order.tolist() == [1, 2, 3, 0, 4]
    assert str(chosen) == "3 of 5 cases (60%), with >99.9% of the amount (11,000 of 11,010 EUR)"
    assert chosen.notes == (
        "Credits count by their size.",
        "The list has 1 case without an amount.",
    )


def test_other_methods_are_weighted_by_the_rarity_of_their_score():
    # Amount over the cases that score as high: 10/1, 50/3, 20/3, 100/4.
    ranking = ranked([0.9, 0.5, 0.5, 0.1], [10, 50, 20, 100], method="isolation-forest")
    assert shortlist(ranking, by_amount=True).order.tolist() == [3, 1, 0, 2]


@given(st.lists(st.integers(-999, 999).filter(bool), min_size=1, max_size=12), st.integers(1, 100))
def test_a_share_takes_the_fewest_cases_that_reach_it(amounts, percent):
    size = shortlist(ranked(-np.arange(len(amounts)), amounts), amount_share=percent / 100).size
    sizes = [abs(amount) for amount in amounts]
    assert sum(sizes[: size - 1]) * 100 < percent * sum(sizes) <= sum(sizes[:size]) * 100


def test_currencies_are_never_mixed():
    ranking = ranked([4, 3, 2, 1], [9000, 10, 30, None], ["JPY", "EUR", "EUR", None])
    with pytest.raises(ChoiceNeededError, match="--currency"):
        shortlist(ranking, by_amount=True)
    assert shortlist(ranking, by_amount=True, currency="eur").order.tolist() == [1, 2, 3]
    shares = {each.currency: each.share for each in shortlist(ranking, top=2).coverage}
    assert shares == {"EUR": 0.25, "JPY": 1}


def test_kinds_filter_the_list_and_neighbours_follow_it_to_the_cut_off():
    kinds = {"wait": np.array([1, 0, 1, 0, 0], bool), "time": np.array([0, 0, 0, 1, 1], bool)}
    chosen = shortlist(ranked([5, 4, 3, 3, 1], [1] * 5, kinds=kinds), kinds=kinds, top=2)
    assert chosen.cases.tolist() == [0, 2]
    assert [chosen.neighbours(case) for case in range(4)] == [(None, 2), (0, 2), (0, None), (2, 4)]
    assert chosen.notes == ("The cut-off leaves out 1 case with the last score.",)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"top": 0}, "1 or more"),
        ({"amount_share": 20}, "such as 0.2"),
        ({"top": 1, "amount_share": 0.5}, "not both"),
        ({"kinds": ["skiped"]}, "Did you mean “skipped”"),
        ({"by_amount": True}, "no amounts"),
    ],
)
def test_a_list_that_cannot_be_made_says_why(asked, message):
    with pytest.raises(InputError, match=message):
        shortlist(ranked([1], [None]), **asked)


def test_the_table_and_an_empty_list():
    ranking = rank_cases(ranked([0] * 41, [*range(100, 140), 9000]).log)
    first = shortlist(ranking, top=1).to_pandas().loc[0]
    assert first[["place", "case_id", "amount", "currency"]].tolist() == [1, "40", 9000, "EUR"]
    assert shortlist(ranking, kinds=["wait"]).table().is_empty()
