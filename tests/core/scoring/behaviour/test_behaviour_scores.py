import math
from datetime import timedelta
from io import BytesIO

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, follow_behaviour, load_model, rank_cases, save_model
from core.scoring.behaviour.entities import as_names
from core.scoring.behaviour.running import Memory, Timeline
from core.scoring.behaviour.signatures import signature
from tests.builders import MONDAY, log_from, log_of


def payment(case, hours, card="a", amount=50.0, **more):
    time = MONDAY + timedelta(hours=hours)
    return {
        "case": str(case),
        "activity": "Pay",
        "time": time,
        "card": card,
        "amount": amount,
    } | more


def habits(days=30, card="a", amount=50.0, **more):
    return [payment(f"{card}{d}", 24 * d, card, amount + d % 5, **more) for d in range(days)]


def ranked(rows, **roles):
    return rank_cases(log_from(rows, entities=("card",), **roles), method="behaviour")


def told(ranking):
    return {case: (score, why) for case, _, score, why in ranking.table().rows()}


def random_payments(seed):
    """With many tied times, blanks, credits, two currencies and a rare performer."""
    random = np.random.default_rng(seed)
    return [
        payment(
            case,
            5 * int(random.integers(40)),
            [*"aaabbc", None][random.integers(7)],
            round(random.lognormal(3, 1.5) ** random.choice([1, 1, 2]), 2) * (1, -1)[case % 9 == 0],
            resource=["Ann", "Ann", "Bob", None][random.integers(4)],
            unit=["EUR", "EUR", "USD"][random.integers(3)],
            shop=f"s{random.geometric(0.4)}",
        )
        for case in range(120)
    ]


@settings(max_examples=3)
@given(seed=st.integers(0, 1000), hours=st.integers(40, 180))
def test_neither_later_rows_nor_row_order_change_a_score_and_a_model_continues(seed, hours):
    rows, cut = random_payments(seed), MONDAY + timedelta(hours=hours)
    whole = told(ranked(rows, currency="unit"))
    # New ids put tied rows in another order.
    renamed = [row | {"case": f"x{999 - int(row['case'])}"} for row in rows[::-1]]
    early = ranked([row for row in renamed if row["time"] <= cut], currency="unit")
    later = [row for row in renamed if row["time"] > cut]
    continued = early.apply_to(log_from(later, entities=("card",), currency="unit"))
    found = told(early) | told(continued)
    assert {str(999 - int(case[1:])): each for case, each in found.items()} == whole


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.sampled_from("abc"), st.integers(-9, 9)), min_size=1),
    st.sampled_from([math.inf, 1, 5]),
)
def test_running_sums_are_those_of_a_plain_loop(rows, half_life):
    rows = sorted(rows)
    expected = []
    for time, key, _ in rows:
        total = 0
        for moment in sorted({t for t, k, _ in rows if k == key and t < time}):
            added = sum(v for t, k, v in rows if (t, k) == (moment, key))
            total = total * 0.5 ** (1 / half_life) + added
        expected.append(total)
    table = pl.DataFrame(rows, ["time", "key", "value"], orient="row")
    line = Timeline.of(table.with_columns(as_names(table["key"])), "key")
    found = Memory().earlier("sum", line, table["value"].to_numpy(), half_life=half_life)
    assert found == pytest.approx(expected, abs=1e-9)


def test_signatures_are_those_of_a_plain_loop():
    values = 3 + 0.1 * np.sin(np.arange(12))  # none is far enough out to be clipped
    table = pl.DataFrame({"time": range(12), "key": as_names(pl.Series(["a"] * 12))})
    found = signature(Memory(), "x", values, Timeline.of(table, "key"), Timeline.of(table))
    for at in range(5, 12):
        for level, half_life in ((found.level, 200), (found.recent, 5)):
            weights = [0.5 ** ((at - earlier) / half_life) for earlier in range(at)]
            assert level[at] == pytest.approx(np.average(values[:at], weights=weights), abs=1e-5)


def test_an_amount_is_judged_by_its_own_card_and_a_spike_raises_the_next():
    rows = habits() + habits(card="b", amount=900)
    rows += [payment("spike", 24 * 30, "a", 900), payment("usual", 24 * 30, "b", 900)]
    ranking = ranked([*rows, payment("next", 24 * 31, "a", 52), payment("new", 24 * 31, "c", 9e6)])
    assert set(ranking.top(3)["case_id"]) == {"spike", "next", "new"}
    assert ranking.reasons("spike")[0].startswith("Amount 900 is 17.3 times the usual 51.99 of")
    assert "follows a recent amount" in ranking.reasons("next")[0]
    assert (
        "too little history (0 earlier), so it was compared with its peers"
        in ranking.reasons("new")[0]
    )
    assert ranking.reasons("usual") == ["Nothing stands out against earlier behaviour."]
    assert ranking.reasons("a0")[0].startswith("Not judged")
    assert ranking.reason_kinds()["amount"].sum() == 3


def test_a_run_of_odd_purchases_outranks_the_first_of_them():
    odd = [payment(f"odd{n}", 24 * 30 + 16 + n / 10, shop=f"new{n}") for n in range(3)]
    ranking = ranked([*habits(shop="old"), *odd])
    assert ranking.top(1)["case_id"][0] != "odd0"
    assert "It continues a run of unusual entries of card “a”." in ranking.reasons("odd2")


def test_currencies_are_never_mixed():
    rows = habits(unit="EUR") + [payment(n, 24 * (30 + n), "a", 8000, unit="JPY") for n in range(8)]
    assert ranked(rows, currency="unit").scores.max() < 2


def test_a_performer_without_amounts_is_judged_by_steps_and_hours():
    def step(case, hours, activity, who):
        time = MONDAY + timedelta(hours=hours)
        return {"case": str(case), "activity": activity, "time": time, "resource": who}

    rows = [step(n, 24 * n + h, *s) for n in range(60) for h, s in enumerate(("OA", "PB"))]
    rows += [step("odd", 24 * 60, "O", "A"), step("odd", 24 * 60 + 16, "P", "A")]
    ranking = rank_cases(log_from(rows), method="behaviour")
    assert ranking.top(1)["case_id"][0] == "odd"
    assert "The step is “P”, as in none of 61 earlier entries of resource “A”." in ranking.reasons(
        "odd"
    )
    assert ranking.explain("odd")["steps"][0] == [2]


def test_a_case_amount_counts_once():
    rows = [row | {"time": row["time"] + timedelta(hours=h)} for row in habits(8) for h in (0, 1)]
    history = follow_behaviour(log_from(rows, entities=("card",))).history("a")
    assert history["amount"].tolist() == [row["amount"] for row in habits(8)]


def test_a_saved_model_continues_and_never_sees_the_future_of_an_overlap():
    rows, file = [*habits(), payment("spike", 24 * 30, "a", 900)], BytesIO()
    save_model(ranked(rows[:20]), file)
    model = load_model(BytesIO(file.getvalue())).model
    assert model.score(ranked(rows).log).values.tolist() == ranked(rows).scores.tolist()
    with pytest.raises(InputError, match="“card”"):
        model.score(log_of("ab"))


def test_bare_logs_work_or_say_what_they_need():
    assert ranked(habits(1)).reasons("a0")[0].startswith("Not judged")
    with pytest.raises(InputError, match="--entity"):
        rank_cases(log_of("ab"), method="behaviour")
    with pytest.raises(InputError, match="--timestamp"):
        ranked([{"case": "1", "activity": "Pay", "card": "a"}])


def test_the_command_follows_several_columns_of_a_plain_table(run, file):
    lines = [f"{n},2024-01-{n + 1:02},k{n},m,{9000 if n == 25 else 50 + n % 3}" for n in range(26)]
    path = file("\n".join(["id,date,holder,place,amount", *lines]))
    options = ("--rows-are-cases", "--entity", "holder", "--entity", "place")
    result = run("score", path, *options, "--method", "behaviour")
    assert result.out.splitlines()[1].startswith("25,1,")
