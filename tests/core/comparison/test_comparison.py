from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import AttributeRange, AttributeValue, HasActivity, InputError, KeepActivities, compare
from core.comparison.differences import find_differences
from core.comparison.gaps import chance, gap_table
from core.comparison.groups import halves, view_and_rest
from core.comparison.routes import cases_through
from core.comparison.times import step_waits
from core.drawing.comparison_charts import box_plots, paired_bars
from core.drawing.difference_map import GROUP_COLOURS, difference_map
from core.mining.graph import Marker
from tests.builders import MONDAY, log_from, log_of, traces_of


@pytest.fixture(scope="module")
def claims():
    """40 frauds in 400. 30 of them, and 36 others, come by phone; one has a vendor of its own."""
    rows = [
        {
            "case": f"{n:03}",
            "activity": step,
            "amount": 900.0 if n < 20 else 100.0,
            "fraud": "yes" if n < 40 else "no",
            "status": "refused" if n < 40 else "paid",
            "channel": "phone" if n < 30 or 40 <= n < 76 else "web",
            "vendor": "Rare" if n == 0 else f"V{n % 4}",
        }
        for n in range(400)
        for step in (["Claim", "Pay"] if n < 10 else ["Claim", "Check", "Pay"])
    ]
    return log_from(rows, label="fraud", outcomes=("status",), entities=("vendor",))


@pytest.mark.parametrize(
    ("first", "of_first", "second", "of_second", "lower"),
    # Newcombe (1998), Statistics in Medicine 17, table II, method 10.
    [(56, 70, 48, 80, 0.0524), (9, 10, 3, 10, 0.1705), (10, 10, 0, 20, 0.6791), (5, 56, 0, 29, 0)],
)
def test_strength_is_newcombes_lower_bound(first, of_first, second, of_second, lower):
    counts = np.array([first]), np.array([second])
    assert gap_table(*counts, of_first, of_second)["strength"][0] == pytest.approx(lower, abs=1e-4)
    swapped = gap_table(*counts[::-1], of_second, of_first)
    assert swapped["strength"][0] == pytest.approx(lower, abs=1e-4)


def test_chance_is_exact():
    assert chance(4, 0, 4, 4) == chance(0, 4, 4, 4) == pytest.approx(2 / 70)


def test_differences_have_counts_and_leave_out_the_label_the_outcome_and_single_cases(claims):
    comparison = compare(claims)
    found = comparison.differences.set_index("difference")
    assert found.index[0] == "“channel” is “phone”"
    assert found.iloc[0, :4].tolist() == [30, 36, 40, 360]
    assert found.loc["Amount: over 100"].iloc[:2].tolist() == [20, 0]
    assert found.loc["Lacks the step “Check”"].iloc[:2].tolist() == [10, 0]
    assert not found.index.str.contains("fraud|status|vendor|web").any()
    assert comparison.not_compared == {"fraud": "the label", "status": "known only afterwards"}


def test_the_cases_of_a_difference_are_those_counted(claims):
    groups = compare(claims).groups
    for each in find_differences(claims, groups):
        assert tuple(group.members[each.cases].sum() for group in groups) == each.counts


@pytest.mark.parametrize(
    ("condition", "word"),
    [
        (AttributeValue("CHANNEL", "phone"), "channel"),
        (AttributeRange("amount", min=500), "Amount"),
        (HasActivity("Check"), "Check"),
    ],
)
def test_what_defines_a_group_is_no_discovery(claims, condition, word):
    differences = compare(claims, condition).differences["difference"]
    assert len(differences) and not differences.str.contains(word).any()


def test_an_exact_split_is_suspected_and_a_defining_step_leaves_the_list_of_routes(claims):
    comparison = compare(claims, HasActivity("Check"))
    assert "may only restate" in comparison.differences["difference"][0]
    assert comparison.routes.strongest(9, besides=["Check"]) == [(("Claim", "Pay"), 0, 1)]


def test_a_copy_of_the_performer_column_is_left_out():
    rows = [{"case": who, "activity": "Pay", "resource": who, "user": who, "n": 1} for who in "AB"]
    assert compare(log_from(rows), ["A"]).not_compared == {"user": "a copy of the performer"}


def test_random_groups_seldom_differ():
    random = np.random.default_rng(0)
    rows = [
        {"case": str(n), "activity": "Pay", "resource": f"P{random.integers(150)}"}
        | {"amount": random.lognormal(5), "kind": f"K{random.integers(15)}"}
        for n in range(600)
    ]
    log = log_from(rows)
    draws = [random.choice(600, size, replace=False) for size in (1, 2, 5, 30, 300) * 4]
    assert sum(not compare(log, ids).differences.empty for ids in draws) <= 1


def test_overlapping_empty_and_equal_groups_are_said_so():
    log = log_of("AB", "AC", "ABC", "A")
    notices = " ".join(compare(log, HasActivity("B"), HasActivity("C")).notices)
    assert "1 case in both" in notices and "In neither group: 1 case" in notices
    for choices, message in [
        ([HasActivity("A")], "“The rest” has no cases"),
        ([HasActivity("B"), ["1", "3"]], "very same cases"),
        ([["1", "9"]], "no case “9”"),
        ([HasActivity("Z")], "no activity named"),
        ([KeepActivities("B")], "picks no group"),
        ([], "Name the first group"),
    ]:
        with pytest.raises(InputError, match=message):
            compare(log, *choices)


@given(st.lists(st.text("ABC", min_size=1, max_size=5), min_size=2, max_size=6))
def test_routes_agree_with_counting_by_hand_and_can_be_drawn(traces):
    comparison = compare(log_of(*traces), ["1"])
    routes = comparison.routes
    for row in routes.paths.to_dicts():
        takes = [row["source"] + row["target"] in trace for trace in traces]
        assert (row["first_cases"], row["second_cases"]) == (takes[0], sum(takes[1:]))
        assert len(cases_through(comparison.log, (row["source"], row["target"]))) == sum(takes)
    for name, cases in routes.ends.select("activity", "second_cases").rows():
        assert cases == sum(trace[-1] == name for trace in traces[1:])
    assert difference_map(comparison, steps=2).dot()


def test_the_map_colours_a_path_by_the_group_that_takes_it_more(claims):
    arrows = {arrow.key: arrow for arrow in difference_map(compare(claims)).arrows}
    assert (arrows["Claim", "Pay"].colour, arrows["Claim", "Check"].colour) == GROUP_COLOURS
    assert arrows["Claim", "Pay"].label == "25% vs 0%"
    assert arrows[Marker.START, "Claim"].colour is None


def test_boxes_agree_with_numpy_and_carry_no_single_values():
    waits = np.random.default_rng(1).integers(1, 10**6, 200).tolist()
    log = log_from(
        [
            {"case": f"{n:03}", "activity": step, "time": MONDAY + timedelta(seconds=seconds)}
            for n, wait in enumerate(waits)
            for step, seconds in (("A", 0), ("B", wait))
        ]
    )
    comparison = compare(log, [f"{n:03}" for n in range(50)])
    for table in (comparison.waits, comparison.durations.head(2)):
        for (_, box), own in zip(table.iterrows(), (waits[:50], waits[50:]), strict=True):
            expected = np.quantile(own, [0, 0.05, 0.25, 0.5, 0.75, 0.95, 1])
            assert box["min":"max"].tolist() == pytest.approx(expected)
    figure = box_plots(step_waits(log, comparison.groups), comparison.groups)
    assert all(len(trace.y) == 1 for trace in figure.data)


def test_the_tail_of_the_start_activities_shares_a_bar():
    comparison = compare(log_of(*"AABCD"), ["1"])
    figure = paired_bars(comparison.routes.starts, comparison.groups, most=2)
    assert figure.layout.yaxis.ticktext == ("A", "3 other activities")
    assert figure.data[1].x == (0.25, 0.75)


def test_the_usual_periods_halve_the_cases():
    early, late = halves(log_of(*"AAAA"))
    assert (early.end, late.start) == (date(2024, 1, 2), date(2024, 1, 3))
    assert halves(log_of("AB")) is None


def test_the_view_stands_against_the_cases_that_it_hides_with_the_same_steps_cut():
    view = (HasActivity("X"), KeepActivities(("A", "B")))
    log, (shown, hidden) = view_and_rest(log_of("AXB", "C", "ACB", "X", "BX"), view)
    assert traces_of(log) == {"1": ["A", "B"], "3": ["A", "B"], "5": ["B"]}
    assert (shown.cases.tolist(), hidden.cases.tolist()) == ([0, 2], [1])
