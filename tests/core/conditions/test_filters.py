import json
from datetime import date, timedelta
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import (
    AmountOver,
    And,
    AttributeRange,
    AttributeValue,
    Duration,
    EndsWith,
    Follows,
    HasActivity,
    Incomplete,
    InputError,
    InSegment,
    JustUnder,
    KeepActivities,
    LacksActivity,
    MissingStep,
    Not,
    OnHoliday,
    Or,
    OutsideHours,
    Period,
    Rework,
    Rule,
    SamePerson,
    SplitOrders,
    StartsWith,
    TooFast,
    TooMany,
    TooSlow,
    VariantFrequency,
    WatchList,
    WrongOrder,
    check_rules,
    import_log,
    load_filters,
    save_filters,
    summarize,
)
from core.amounts import amount_totals
from core.conditions.filtering import apply_filters
from core.conditions.vocabulary import KINDS, parse_filters
from tests.builders import MONDAY, log_from, log_of, traces_of

LOG = """case,activity,timestamp,user,Net value,region,items,urgent
1,Order,2024-01-31T23:30-05:00,u1,100,EU,1,True
1,Approve,2024-02-01T09:00-05:00,u1,100,EU,1,True
1,Pay,2024-02-03T09:00-05:00,batch,100,EU,1,True
2,Order,2024-02-01T00:30+01:00,u1,50,US,3,False
2,Pay,2024-02-01T00:40+01:00,u2,50,US,3,False
2,Pay,2024-02-01T00:50+01:00,u2,50,US,4,False
3,Approve,2024-03-01T09:00+01:00,u2,850,,,False
"""
FEBRUARY = {"start": date(2024, 2, 1), "end": "2024-02-29"}
EXAMPLES = [
    (Period(**FEBRUARY), "2"),
    (Period(**FEBRUARY, mode="overlaps"), "12"),
    (Period(end="2024-02-02", mode="ends"), "2"),
    (Period("2024-01-31", "2024-02-02", "within"), "2"),
    (AttributeValue("region", ["US", ""]), "23"),
    (AttributeValue("User", "batch"), "1"),
    (AttributeValue("items", 4), "2"),
    (AttributeValue("urgent", True), "1"),
    (AttributeValue("case_id", [1, 3]), "13"),
    (AttributeRange("Net value", min=100), "13"),
    (AttributeRange("items", max=3, exclude=True), "3"),
    (HasActivity("Approve"), "13"),
    (LacksActivity("Approve"), "2"),
    (KeepActivities(["Order", "Pay"]), "12"),
    (KeepActivities("Order", exclude=True), "123"),
    (StartsWith("Order"), "12"),
    (EndsWith("Approve"), "3"),
    (Follows("Order", "Pay", directly=True), "2"),
    (Follows("Order", "Pay", min_wait="20 min", max_wait=timedelta(hours=1)), "2"),
    (Follows("Order", "Approve", performer="same"), "1"),
    (Follows("Order", "Pay", performer="different"), "2"),
    (Duration("20 minutes", "2d"), "2"),
    (Rework(), "2"),
    (Rework("Pay", 3), ""),
    (VariantFrequency(max_cases=1), "123"),
    (Incomplete("Pay"), "3"),
    (Incomplete(), "3"),
    (InSegment("2", 24, "eJy7tab02dxoBjgAADUdA9o="), "13"),
    (SamePerson("Approve", "Order"), "1"),
    (MissingStep("Pay", "Approve"), "2"),
    (WrongOrder("Pay", "Approve"), "1"),
    (TooFast("Order", "Pay", "11 minutes"), "2"),
    (TooSlow("Order", "Pay", "2 days"), "1"),
    (OutsideHours("Pay"), "2"),
    (OnHoliday(dates=[date(2024, 1, 31)]), "1"),
    (AmountOver(100), "3"),
    (JustUnder(105), "1"),
    (SplitOrders(150, by="user"), "12"),
    (TooMany(2, "10 minutes", by="user", activities="Pay"), "2"),
    (WatchList("region", ["u s", "Mars"]), "2"),
    (And([HasActivity("Pay"), Or([AmountOver(60), Rework("Order")])]), "1"),
    (Or([AmountOver(100), Rework()]), "23"),
    (Not([AmountOver(100), Rework()]), "1"),
]


@pytest.mark.parametrize(("condition", "kept"), EXAMPLES, ids=str)
def test_a_filter_keeps_and_a_rule_hits_the_cases_worked_out_by_hand(file, condition, kept):
    log, _ = import_log(file(LOG))
    condition.check(log)
    assert "".join(apply_filters(log, (condition,)).log.case_ids) == kept
    both = [Rule("is", condition), Rule("is not", Not(condition))]
    hits = check_rules(log, both)
    assert "".join(hits[hits.rule == "is"].case_id) == kept
    assert sorted(hits.case_id) == ["1", "2", "3"]
    assert hits.evidence.str.fullmatch(r"\S.+\.").all()


def test_every_kind_has_an_example_and_survives_toml(tmp_path):
    filters = tuple(condition for condition, _ in EXAMPLES)
    save_filters(filters, tmp_path / "filters.toml")
    assert load_filters(tmp_path / "filters.toml") == filters
    assert {condition.kind for condition in filters} == KINDS.keys()


@given(
    rows=st.lists(
        st.tuples(
            st.sampled_from("12"),
            st.sampled_from("AB"),
            st.none() | st.integers(0, 5),
            st.sampled_from(["u1", "u2", "batch", None]),
        ),
        min_size=1,
        max_size=14,
    ),
    second=st.sampled_from("AB"),
    directly=st.booleans(),
    least=st.none() | st.integers(0, 2),
    most=st.none() | st.integers(2, 3),
    performer=st.sampled_from([None, "same", "different"]),
)
def test_follows_equals_trying_every_pair(rows, second, directly, least, most, performer):
    log = log_from(
        [
            {"case": c, "activity": a, "time": s if s is None else MONDAY + timedelta(seconds=s)}
            | {"resource": who}
            for c, a, s, who in rows
        ],
        system_accounts=("batch",),
    )
    events = [rows[row - 1] for row in log.events["source_row"]]
    expected = set()
    for (i, (case, a, s, p)), (j, (other, b, t, q)) in combinations(enumerate(events), 2):
        timely = (least, most) == (None, None) or (
            None not in (s, t) and (least or 0) <= t - s <= (most or 9)
        )
        people = not performer or ({p, q} <= {"u1", "u2"} and (p == q) == (performer == "same"))
        if (
            (case, a, b) == (other, "A", second)
            and timely
            and people
            and (j == i + 1 or not directly)
        ):
            expected.add(case)
    found = Follows("A", second, directly, least, most, performer).cases(log)
    assert set(log.case_ids.filter(found)) == expected


def test_filters_agree_with_pm4py(public_log):
    import pandas as pd
    import pm4py

    log = public_log("sepsis.xes.gz")
    names = {"case_id": "case:concept:name", "activity": "concept:name"}
    table = log.to_pandas().rename(columns=names)
    table["time:timestamp"] = pd.to_datetime(table["timestamp"], format="ISO8601", utc=True)
    pair = ("IV Liquid", "IV Antibiotics")
    for condition, theirs in [
        (StartsWith("CRP"), pm4py.filter_start_activities(table, ["CRP"])),
        (EndsWith("Release A"), pm4py.filter_end_activities(table, ["Release A"])),
        (Follows(*pair, directly=True), pm4py.filter_directly_follows_relation(table, [pair])),
        (Follows(*pair), pm4py.filter_eventually_follows_relation(table, [pair])),
        (Rework("CRP", 5), pm4py.filter_activities_rework(table, "CRP", 5)),
        (Duration("1 day", "1 week"), pm4py.filter_case_performance(table, 86400, 604800)),
    ]:
        assert set(log.where(condition).case_ids) == set(theirs["case:concept:name"]), condition


def test_each_filter_works_on_what_the_last_one_left():
    log = log_of("ABC", "AXC", "AB")
    assert log.where(KeepActivities(["A", "C"]), VariantFrequency(2)).n_cases == 2
    with pytest.raises(InputError, match=r"No case is left after filter 1"):
        log.where(VariantFrequency(2), KeepActivities(["A", "C"]))


def test_cutting_steps_changes_no_cases_amount(file):
    log, _ = import_log(file("case,activity,amount\n1,Order,70\n1,Pay,\n2,Order,30\n"))
    left = apply_filters(log, (KeepActivities("Pay"),))
    assert (traces_of(left.log), amount_totals(left.log)) == ({"1": ["Pay"]}, {"": 70})
    assert left.log.to_pandas()["amount"].tolist() == [70]
    assert str(left.remainders[0]) == "1 case: 50% of cases and 70% of amount"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('kind = "has_activty"', "Did you mean “has_activity”"),
        ('kind = "has_activity"', "needs a value for activity"),
        ('kind = "has_activity"\nactivity = "pay"', "Did you mean “Pay”"),
        ('kind = "rework"\ntime = 2', "Did you mean “times”"),
        ('kind = "duration"\nmin = "3 months"', "length of time"),
        ('kind = "period"\nstart = "03/04/2024"', "a day such as"),
        ('kind = "period"\nstart = 2024-02-01\nend = 2024-01-01', "Swap them"),
        ('kind = "attribute_value"\ncolumn = "region"\nvalues = "Eu"', "Did you mean “EU”"),
        ('kind = "attribute_range"\ncolumn = "region"\nmin = 1', "holds no numbers"),
        ('kind = "rework"\ntimes = 9', "No case is left"),
    ],
)
def test_a_mistake_never_passes_as_a_result(run, file, table, cause):
    result = run("summary", file(LOG), "--filters", file(f"[[filter]]\n{table}", "filters.toml"))
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


def test_the_accepted_offers_of_bpic2012(public_data, public_log):
    filters = parse_filters(
        b'[[filter]]\nkind = "has_activity"\nactivity = "O_ACCEPTED"\n'
        b'[[filter]]\nkind = "keep_activities"\nactivities = ["O_SELECTED", "O_CREATED", '
        b'"O_SENT", "O_SENT_BACK", "O_ACCEPTED", "O_CANCELLED"]'
    )
    expected = json.loads((public_data / "bpic2012.expected.json").read_text())["accepted_offers"]
    del expected["edges"]
    found = summarize(public_log("bpic2012.xes.gz").where(*filters)).to_dict()
    assert {name: found[name] for name in expected} == expected


def test_credits_count_by_their_size_in_the_share_left(file):
    log, _ = import_log(file("case,activity,amount\n1,A,60\n2,A,-40\n"))
    (left,) = apply_filters(log, (AttributeRange("amount", min=0),)).remainders
    assert left.amount_shares == {"": 0.6}
