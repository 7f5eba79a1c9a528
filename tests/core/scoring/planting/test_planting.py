import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from core import InputError, plant_schemes, read_log
from core.amounts import case_amounts
from core.samples import SAMPLES
from core.scoring.planting.plant import planted_copy
from core.scoring.planting.schemes import SCHEMES, choose_plants
from tests.builders import log_from, log_of, traces_of


@cache
def orders():
    """The sample, a copy with every scheme, and the plants."""
    log = read_log(SAMPLES[0].path)
    untouched = log.events.clone(), log.attributes.clone()
    plants, _ = choose_plants(log, each=5, seed=0)
    copy = planted_copy(log, [plant for found in plants.values() for plant in found])
    assert log.events.equals(untouched[0])
    assert log.attributes.equals(untouched[1])
    return log, copy, plants


def planted(scheme):
    """Each plant with its case's events before and after, and all the events before."""
    log, copy, plants = orders()
    old, new = log.to_pandas(), copy.to_pandas()
    assert len(plants[scheme]) == 5
    for plant in plants[scheme]:
        case = log.case_ids[plant.case]
        before, after = (t[t["case_id"] == case].reset_index(drop=True) for t in (old, new))
        yield plant, before, after, old


def test_exactly_the_planted_cases_change_and_the_copy_is_still_in_order():
    log, copy, plants = orders()
    both = pd.concat([log.to_pandas(), copy.to_pandas()]).drop_duplicates(keep=False)
    cases = [plant.case for found in plants.values() for plant in found]
    assert list(plants) == list(SCHEMES)
    assert sorted(set(both["case_id"])) == sorted(log.case_ids.gather(cases))
    assert (np.diff(copy.time)[~copy.is_first[1:]] >= 0).all()
    inflated = np.flatnonzero(case_amounts(copy) != case_amounts(log))
    assert inflated.tolist() == sorted(plant.case for plant in plants["amount"])


@pytest.mark.parametrize(
    ("scheme", "growth"), [("skipped", -1), ("extra", 1), ("repeated", 1), ("swapped", 0)]
)
def test_a_planted_route_is_rare(scheme, growth):
    routes = list(traces_of(orders()[0]).values())
    for _, before, after, _ in planted(scheme):
        assert len(after) - len(before) == growth
        assert routes.count(after["activity"].tolist()) <= len(routes) / 100


def test_planted_performers_are_rare():
    for plant, _, after, log in planted("performer"):
        step = after.loc[plant.steps[0]]
        assert step["resource"] not in set(log[log["activity"] == step["activity"]]["resource"])
    for plant, before, after, _ in planted("same-person"):
        step = plant.steps[0]
        assert before["resource"][step] != after["resource"][step] in set(after["resource"][:step])


def test_planted_times_and_values_are_what_they_claim():
    _, copy, plants = orders()
    for plant in plants["night"]:
        assert 1 <= copy.local_time[copy.bounds[plant.case] + plant.steps[0]] / 3.6e9 % 24 < 5
    for plant in plants["rushed"]:
        assert 2 <= copy.wait[copy.bounds[plant.case] + plant.steps[0]] <= 300
    for _, _, after, log in planted("amount"):
        assert after["amount"].min() > log.groupby("case_id")["amount"].last().quantile(0.989)
    for plant, _, after, log in planted("shared"):
        owners = log[log["Invoice number"].isin(after["Invoice number"].dropna())]["case_id"]
        assert set(owners) == {copy.case_ids[plant.partner]}


def test_nothing_is_planted_where_anything_goes():
    random = np.random.default_rng(0)
    log = log_of(*(random.choice(list("abc"), 5).tolist() for _ in range(100)))
    plants, refusals = choose_plants(log, each=1, seed=0)
    assert {"skipped", "extra", "repeated", "swapped"}.isdisjoint(plants)
    assert refusals["amount"] == "The log has no amounts."


def test_in_a_strict_process_route_schemes_are_caught_and_do_not_crowd_each_other_out():
    log = log_of(*["abcde"] * 100)
    planting = plant_schemes(log, top=1)
    table = planting.table().set_index("scheme")
    assert table.loc["skipped", ["planted", "caught", "named"]].tolist() == [5, 5, 5]
    assert table.loc["repeated", "caught"] == 5
    interval = binomtest(5, 5).proportion_ci(method="wilson")
    assert table.loc["skipped", ["low", "high"]].tolist() == pytest.approx(interval)
    assert planting.chance == 0.01
    assert plant_schemes(log_of(*["abcde"] * 100), top=1).plants.equals(planting.plants)


def test_a_scheme_does_not_become_the_habit_of_one_activity():
    plants, _ = choose_plants(log_of(*["abc"] * 400), each=50, copies=3, seed=0)
    assert len(plants["skipped"]) == 6  # only "b" can go: 0.5% of 400 in each of 3 copies


def test_a_performer_brings_their_team():
    teams = {"Ann": "Sales", "Bob": "Finance"}
    rows = [
        {"case": str(n), "activity": step, "resource": who, "team": teams[who]}
        for n in range(100)
        for step, who in (("Order", "Ann"), ("Pay", "Bob"))
    ]
    log = log_from(rows)
    (plant,) = choose_plants(log, each=1, seed=0)[0]["same-person"]
    steps = planted_copy(log, [plant]).to_pandas()[log.case_events(plant.case)]
    assert steps[["resource", "team"]].to_numpy().tolist() == [["Ann", "Sales"]] * 2


def test_a_small_log_is_refused():
    with pytest.raises(InputError, match="100 cases or more"):
        plant_schemes(log_of("ab"))


def test_the_command_says_what_a_bare_log_cannot_carry(run, file):
    path = file("case,activity\n" + "".join(f"{n},Pay\n" for n in range(100)))
    result = json.loads(run("plant", path, "--json").out)
    assert (result["top"], result["schemes"]) == (5, [])
    assert list(result["not_planted"]) == list(SCHEMES)
    assert run("plant", path, "--method", "nope").code == 2
