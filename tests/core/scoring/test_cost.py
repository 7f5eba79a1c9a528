import numpy as np
import pytest

from core.errors import InputError
from core.scoring.cost import Costs, HeldOut, least_cost
from tests.builders import log_from

AMOUNTS = [100, 10, 10, 1000, 10, 200, 30, 40, -500, None]


def priced(amounts, **more):
    return log_from(
        [{"case": f"{n:04}", "activity": "Pay", "amount": a} for n, a in enumerate(amounts)], **more
    )


def trial(first, labels, **scores):
    cases = np.arange(first, first + len(labels))
    return HeldOut(cases, np.array(labels), {name: np.array(s) for name, s in scores.items()})


EARLIER = trial(0, [1, 0, 0, 1, 0], a=[0.9, 0.8, 0.6, 0.4, 0.1], b=[0.2, 0.5, 0.5, 0.5, 0.9])
LATER = trial(5, [1, 0, 0, 1, 0], a=[0.7, 0.4, 0.3, 0.2, 0.5], b=[0.9, 0.1, 0.1, 0.9, 0.1])


def test_fixed_costs_match_a_hand_worked_example():
    found = least_cost(
        priced(AMOUNTS), Costs(false_alarm=10, miss=50), choose_on=EARLIER, test_on=LATER
    )
    assert found.chosen_on["a"].costs.tolist() == [100, 50, 60, 70, 20, 30]
    assert found.chosen_on["b"].costs.tolist() == [100, 110, 80, 30]  # ties are flagged together
    # Model b would cost nothing later on, but that cannot be known when choosing.
    assert (found.model, found.threshold, found.cost) == ("a", 0.4, 70)
    assert (found.caught, found.misses, found.false_alarms) == (1, 1, 2)
    assert (found.cost_of_flagging_none, found.cost_of_flagging_all) == (100, 30)


def test_costs_by_amount_match_a_hand_worked_example():
    costs = Costs(false_alarm=5, false_alarm_share=0.1, miss_share=0.5)
    found = least_cost(priced(AMOUNTS), costs, choose_on=EARLIER, test_on=LATER)
    assert found.chosen_on["a"].costs.tolist() == [550, 500, 506, 512, 12, 18]
    # Half the refund of 500 is missed. The alarms are on 30 and on a blank, at the median of 40.
    assert (found.cost, found.without_amount) == (250 + 8 + 9, 1)


def test_flagging_nothing_can_be_cheapest():
    useless = trial(0, [0, 0, 1], a=[0.9, 0.8, 0.1])
    found = least_cost(priced(AMOUNTS), Costs(false_alarm=9, miss=1), choose_on=useless)
    assert found.to_dict()["threshold"] is None
    assert "Flag no case" in str(found)


def test_the_luckiest_of_many_useless_models_is_not_reported_as_cheap():
    random = np.random.default_rng(0)
    noise = trial(0, [0, 1] * 100, **{f"m{n}": random.random(200) for n in range(200)})
    found = least_cost(priced([1] * 200), Costs(false_alarm=1, miss=1), choose_on=noise)
    assert found.chosen_on[found.model].costs.min() < 82 < 88 < found.cost


@pytest.mark.parametrize("given", [{"miss": 1}, {"miss": -1, "false_alarm": 1}, {"miss": np.nan}])
def test_senseless_costs_are_refused(given):
    with pytest.raises(InputError, match="cost"):
        Costs(**given)


def test_currencies_are_never_added():
    rows = [{"case": c, "activity": "Pay", "amount": 1, "in": c} for c in ("EUR", "USD")]
    with pytest.raises(InputError, match="EUR and USD"):
        least_cost(
            log_from(rows, currency="in"), Costs(false_alarm=1, miss_share=1), choose_on=EARLIER
        )
