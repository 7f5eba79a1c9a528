import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from scipy import stats

from core import ChoiceNeededError, InputError, SamplePlan, draw_sample, evaluate_sample
from tests.builders import log_from, payments


def parts_of(sample):
    return dict(sample.cases["case_id", "part"].rows())


def clean(sample):
    return dict.fromkeys(sample.selected["case_id"], 0.0)


def test_sizes_match_the_published_tables():
    attribute = [SamplePlan(method="attribute", expected=e).size for e in (0, 0.01, 0.02)]
    assert attribute == [59, 93, 181]
    assert [SamplePlan(expected=e).size for e in (0, 0.005, 0.01, 0.025)] == [60, 74, 93, 231]


@pytest.mark.parametrize(
    "terms",
    [
        {"risk": 5},
        {"risk": 0.95},
        {"expected": 0.05},
        {"seed": -1},
        {"method": "x"},
        {"tolerable": 1e-7},
    ],
)
def test_impossible_plans_are_refused(terms):
    with pytest.raises(InputError):
        draw_sample(payments([1]), SamplePlan(**terms))


def test_the_seed_decides_the_sample_and_the_row_order_does_not():
    rows = [{"case": f"c{n}", "activity": "Pay", "amount": n + 1.0} for n in range(300)]
    plan = SamplePlan(seed=4, key_items=("c1",))
    sample = draw_sample(log_from(rows), plan)
    again = SamplePlan(**json.loads(json.dumps(asdict(sample.plan))))
    assert draw_sample(log_from(rows[::-1]), again).fingerprint == sample.fingerprint
    assert draw_sample(log_from(rows), replace(plan, seed=5)).fingerprint != sample.fingerprint


def test_what_cannot_be_sampled_is_listed_apart():
    log = payments([0, -5, None, 9, 7, 7], currency=["EUR", "EUR", None, "USD", "EUR", "EUR"])
    with pytest.raises(ChoiceNeededError, match="--in-currency"):
        draw_sample(log, SamplePlan())
    sample = draw_sample(log, SamplePlan(currency="EUR", key_items=("4", "5", "gone")))
    assert list(parts_of(sample).values()) == [
        *("zero amount", "negative amount", "no amount", "other currency"),
        *("key item", "small population"),
    ]
    assert (sample.plan.key_items, sample.book_amounts) == (("5",), {"EUR": 14})
    assert evaluate_sample(sample, {"5": 1, "6": 2}).upper_bound == 3  # nothing is left to chance


def test_a_monetary_evaluation_worked_by_hand():
    sample = draw_sample(payments([5000, 10_000] + [100] * 500), SamplePlan(key_items=("1",)))
    assert (sample.interval, parts_of(sample)["2"]) == (1000, "above the interval")
    a, b, c = sample.of_parts("sampled")["case_id"][:3]
    result = evaluate_sample(sample, clean(sample) | {"1": 700, "2": 300, a: 20, b: 50, c: -10})
    assert (result.known_error, result.projected_error, result.understatement) == (1000, 1700, 100)
    by_hand = 1000 + 1000 * (2.9957 + 0.5 * 1.7481 + 0.2 * 1.5519)
    assert result.upper_bound == pytest.approx(by_hand, abs=0.2)
    assert not result.within_tolerable
    assert evaluate_sample(sample, clean(sample)).within_tolerable
    assert evaluate_sample(sample, {}).conclusion.startswith("No conclusion yet")
    with pytest.raises(InputError, match="not in this sample"):
        evaluate_sample(sample, {sample.of_parts("not selected")["case_id"][0]: 1})


def test_an_attribute_evaluation_adds_key_items_to_the_binomial_bound():
    plan = SamplePlan(method="attribute", expected=0.01, key_items=("1",))
    sample = draw_sample(payments([None] * 931), plan)
    result = evaluate_sample(sample, {"1": 1, sample.of_parts("sampled")["case_id"][0]: 1})
    rate = stats.binomtest(1, 93, alternative="less").proportion_ci(0.95).high
    assert (sample.selected.height, result.projected_error) == (94, 11)
    assert result.upper_bound == pytest.approx(1 + 930 * rate, abs=1e-3)


def test_the_bound_covers_the_true_error_as_often_as_it_claims():
    random = np.random.default_rng(0)
    amounts = np.append(random.lognormal(5, 1, 597), [9000, 15_000, 40_000]).round(2)
    wrong = random.random(600) < 0.1
    wrong[-2] = True
    taints = {
        "whole": wrong * 1.0,
        "partial": wrong * random.random(600),
        "with understatements": np.where(wrong, 1.0, -1.0 * (random.random(600) < 0.1)),
    }
    log, runs = payments(amounts), 120
    for method, kinds in (("monetary", taints), ("attribute", {"whole": taints["whole"]})):
        plans = (SamplePlan(method=method, risk=0.2, seed=seed) for seed in range(runs))
        samples = [draw_sample(log, plan) for plan in plans]
        for name, taint in kinds.items():
            errors = taint * amounts if method == "monetary" else taint
            truth = errors[errors > 0].sum()
            results = [
                evaluate_sample(s, {c: errors[int(c) - 1] for c in s.selected["case_id"]})
                for s in samples
            ]
            assert np.mean([r.upper_bound >= truth for r in results]) >= 0.8, (method, name)
            assert np.mean([r.projected_error for r in results]) == pytest.approx(truth, rel=0.15)


def test_a_recorded_seed_draws_the_same_cases_in_every_release():
    sample = draw_sample(payments(range(1, 41)), SamplePlan(tolerable=0.5, seed=7))
    assert sample.selected["case_id"].to_list() == ["20", "27", "30", "33", "34", "35"]
