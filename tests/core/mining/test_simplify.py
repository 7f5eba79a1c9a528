import random

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.mining.dfg import directly_follows
from core.mining.graph import Marker
from core.mining.heuristic import heuristic_net
from core.mining.simplify import MOST_ACTIVITIES, simplify
from tests.builders import log_of

both_maps = pytest.mark.parametrize("mine", [directly_follows, heuristic_net])


def drawn(view):
    return {(a, b): count for a, b, count in view.edges.select("source", "target", "count").rows()}


def reached(links, node):
    found = {node}
    while new := {target for source, target in links if source in found} - found:
        found |= new
    return found


def around_approval(stages, choices, noise):
    """1,040 cases, of which 40 skip Approve, inside a process with random choices and strays."""
    rng = random.Random(1)

    def stretch(name):
        steps = [f"{name} {stage}.{rng.randrange(choices)}" for stage in range(stages)]
        for _ in range(noise):
            steps.insert(rng.randrange(stages), f"Stray {rng.randrange(60)}")
        return steps

    middles = [["Order", "Approve", "Pay"]] * 1000 + [["Order", "Pay"]] * 40
    return log_of(*(stretch("Before") + middle + stretch("After") for middle in middles))


@both_maps
@pytest.mark.parametrize(
    ("stages", "choices", "noise"), [(0, 1, 0), (30, 1, 0), (6, 3, 0), (12, 4, 0), (20, 1, 2)]
)
def test_a_skipped_approval_is_on_the_default_map(mine, stages, choices, noise):
    paths = drawn(simplify(mine(around_approval(stages, choices, noise))))
    assert paths["Order", "Pay"] == 40
    assert paths["Order", "Approve"] == paths["Approve", "Pay"] == 1000
    assert len(paths) <= 100


@both_maps
@given(
    traces=st.lists(st.text("ABCDEFG", min_size=1, max_size=8), min_size=1, max_size=12),
    activities=st.integers(1, 7),
    paths=st.integers(0, 25),
)
def test_a_map_is_connected_true_and_as_large_as_asked(mine, traces, activities, paths):
    graph = mine(log_of(*traces))
    view = simplify(graph, activities=activities, paths=paths)
    names = set(view.activities["activity"])
    links = [*drawn(view), *view.boundary, *view.bridges]
    assert reached(links, Marker.START) == {*names, *Marker}
    assert reached([link[::-1] for link in links], Marker.END) == {*names, *Marker}
    assert set(view.edges.rows()) <= set(graph.edges.rows())
    assert len(names) == min(activities, graph.activities.height)
    assert view.edges.height == sorted([paths, *view.path_range])[1]
    assert set(drawn(view)) <= set(drawn(simplify(graph, activities=activities, paths=paths + 1)))


def test_a_hidden_step_never_looks_like_a_skipped_one():
    view = simplify(directly_follows(log_of("ABD", "ABD", "ACD")), activities=2)
    assert drawn(view) == {}
    assert view.bridges == (("A", "D"),)
    assert view.coverage == (
        "Showing 2 of 4 activities and 0 of 4 paths. "
        "Hidden: 2 activities (33% of steps), 4 paths (100% of moves between steps)."
    )


def test_the_net_says_what_the_miner_left_out():
    view = simplify(heuristic_net(log_of("ABCD", "ACBD")))
    assert view.coverage.endswith("The miner left out another 2 paths (33% of moves).")
    left_out = view.marked_paths.filter(~pl.col("in_net"))
    assert left_out.select("source", "target", "drawn").rows() == [
        ("B", "C", False),
        ("C", "B", False),
    ]


def test_a_small_graph_is_shown_whole():
    view = simplify(directly_follows(log_of("ABC", "AC", "B")))
    assert view.coverage == "Showing 3 of 3 activities and 3 of 3 paths. Nothing is hidden."


def test_a_huge_graph_stops_at_the_limit_and_says_so():
    view = simplify(directly_follows(log_of([f"Step {n}" for n in range(500)])), activities=500)
    assert view.coverage.startswith(f"Showing {MOST_ACTIVITIES} of 500 activities")


@both_maps
def test_a_tangled_real_log_gets_a_small_default_map(public_log, mine):
    view = simplify(mine(public_log("bpic2015_1.xes.gz", lifecycle="all")))
    assert 20 <= view.activities.height <= 45
    assert view.edges.height <= 100


def test_a_tangled_map_opens_on_its_main_steps():
    rng, main = random.Random(0), [f"Main {n}" for n in range(12)]
    traces = [list(main) for _ in range(300)]
    for n, trace in enumerate(traces[:100]):
        trace.insert(rng.randrange(12), f"Odd {n % 20}")
    view = simplify(directly_follows(log_of(*traces)))
    assert set(view.activities["activity"]) == set(main)
