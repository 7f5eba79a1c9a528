from datetime import date, datetime, timedelta
from itertools import pairwise, permutations
from random import Random

import pytest

from core import (
    AmountOver,
    InputError,
    JustUnder,
    MissingStep,
    OnHoliday,
    OutsideHours,
    Rule,
    SamePerson,
    SplitOrders,
    TooFast,
    TooMany,
    TooSlow,
    WatchList,
    WrongOrder,
    check_rules,
)
from tests.builders import MONDAY, log_from

HOUR = timedelta(hours=1)
PEOPLE = ("ann", "bob")


def hit(log, condition):
    return set(check_rules(log, [Rule("rule", condition)]).case_id)


def random_cases(seed):
    """Many ties, blanks and exact limits. No time is midnight."""
    random, cases = Random(seed), {}
    for case in range(150):
        time = MONDAY + timedelta(minutes=30) + random.randrange(170) * HOUR
        own = {
            "case": f"c{case}",
            "amount": random.choice([-20, 0, 30, 50, 70, 95, 100, 130]),
            "vendor": random.choice(["x", "y", "z", None]),
            "unit": random.choice(["EUR", "USD"]),
        }
        cases[own["case"]] = events = []
        for _ in range(random.randint(1, 6)):
            time += random.choice([0, 0, 1, 2, 3]) * HOUR
            who = random.choice([*PEOPLE, "batch", None])
            events.append(own | {"activity": random.choice("ABC"), "time": time, "resource": who})
    return cases


def of(events, activity):
    return [event for event in events if event["activity"] == activity]


def waits(events):
    steps = [event for event in events if event["activity"] != "C"]
    return [b["time"] - a["time"] for a, b in pairwise(steps) if a["activity"] < b["activity"]]


def one_person(events, first, second):
    return any(
        (a["activity"], b["activity"]) == (first, second)
        and a["resource"] == b["resource"] in PEOPLE
        for a, b in permutations(events, 2)
    )


def in_windows(events, keys, hours, is_full):
    found = set()
    for first in (event for event in events if all(event[key] for key in keys)):
        window = [
            event
            for event in events
            if all(event[key] == first[key] for key in keys)
            and first["time"] <= event["time"] <= first["time"] + hours * HOUR
        ]
        found |= {event["case"] for event in window if is_full(window)}
    return found


def is_off(event):
    return event["resource"] in PEOPLE and (
        event["time"].weekday() > 4 or not 7 <= event["time"].hour < 19
    )


LOOPS = {
    SamePerson("A", "B"): lambda e: one_person(e, "A", "B"),
    SamePerson("A", "A"): lambda e: one_person(e, "A", "A"),
    MissingStep("A", ["B", "C"]): lambda e: len(of(e, "A")) == len(e),
    WrongOrder("A", "B"): lambda e: (
        of(e, "A") and any(b["time"] < of(e, "A")[0]["time"] for b in of(e, "B"))
    ),
    TooFast("A", "B", "2h"): lambda e: any(wait < 2 * HOUR for wait in waits(e)),
    TooSlow("A", "B", "2h"): lambda e: any(wait > 2 * HOUR for wait in waits(e)),
    OutsideHours(): lambda e: any(map(is_off, e)),
    AmountOver(95, currency="eur"): lambda e: e[0]["amount"] > 95 and e[0]["unit"] == "EUR",
    JustUnder(100): lambda e: e[0]["amount"] == 95,
    WatchList("vendor", [" X", "unseen"]): lambda e: e[0]["vendor"] == "x",
}


@pytest.mark.parametrize("seed", range(2))
def test_each_kind_agrees_with_a_plain_loop(seed):
    cases = random_cases(seed)
    rows = [event for events in cases.values() for event in events]
    log = log_from(rows, system_accounts=("batch",), currency="unit")
    expected = {rule: {c for c, e in cases.items() if loop(e)} for rule, loop in LOOPS.items()}
    firsts = [events[0] for events in cases.values()]
    small = [event for event in firsts if 0 < event["amount"] < 100]
    expected[SplitOrders(100, "vendor", "9h")] = in_windows(
        small, ["vendor", "unit"], 9, lambda window: sum(e["amount"] for e in window) >= 100
    )
    expected[TooMany(3, "4h", "vendor")] = in_windows(firsts, ["vendor"], 4, lambda w: len(w) > 2)
    by_people = [event for event in of(rows, "A") if event["resource"] in PEOPLE]
    expected[TooMany(3, "4h", "resource", "A")] = in_windows(
        by_people, ["resource"], 4, lambda w: len(w) > 2
    )
    for condition, cases_hit in expected.items():
        assert 0 < len(cases_hit) < len(cases)
        assert hit(log, condition) == cases_hit, condition


def timed(*cases, **same):
    return log_from(
        [
            {"case": str(n), "activity": step, "time": datetime.fromisoformat(time), **same}
            for n, times in enumerate(cases, start=1)
            for step, time in zip("AB", times, strict=False)
        ]
    )


def test_a_date_alone_proves_no_night_speed_burst_or_order():
    log = timed(["2024-01-02", "2024-01-02"], ["2024-01-02", "2024-01-02 10:00"], ["2024-01-06"])
    assert hit(log, OutsideHours()) == {"3"}  # a Saturday
    for condition in (
        TooFast("A", "B", "1h"),
        TooSlow("A", "B", "1h"),
        TooMany(2, "1h"),
        WrongOrder("B", "A"),
    ):
        assert not hit(log, condition)


def test_hours_and_holidays_go_by_the_local_clock():
    log = timed(["2024-12-24 23:30"], ["2024-12-24 06:30"], time_offset=60)
    assert hit(log, OutsideHours()) == hit(log, OnHoliday(dates=date(2024, 12, 25))) == {"1"}
    (evidence,) = check_rules(log, [Rule("rule", OnHoliday(country="nl"))]).evidence
    assert evidence == "“A” (step 1, Wed 25 Dec 2024 00:30) was on Christmas Day."


def test_a_night_shift_belongs_to_the_day_on_which_it_starts():
    log = timed(["2024-01-06 03:00"], ["2024-01-08 03:00"], ["2024-01-08 22:00"])
    assert hit(log, OutsideHours(start="22:00", end="06:00")) == {"2"}


def test_split_orders_add_cents_exactly_and_name_each_other():
    rows = [
        {"case": case, "activity": "A", "time": MONDAY + n * HOUR, "amount": amount, "vendor": "V"}
        for n, (case, amount) in enumerate({"a": 0.7, "b": 0.1}.items())
    ]
    assert set(
        check_rules(log_from(rows), [Rule("rule", SplitOrders(0.8, "vendor"))]).evidence
    ) == {
        "One of 2 cases with vendor “V” in 1 hour: a, b. "
        "Each is under 0.80; together they are 0.80."
    }


@pytest.mark.parametrize(
    "condition",
    [SamePerson("A", "A"), OutsideHours(), AmountOver(1), TooMany(2, "1d"), TooFast("A", "A", 1)],
)
def test_a_log_without_what_a_rule_needs_is_refused(condition):
    with pytest.raises(InputError, match="Rule “rule”: This log has no"):
        hit(log_from([{"case": "1", "activity": "A"}]), condition)
