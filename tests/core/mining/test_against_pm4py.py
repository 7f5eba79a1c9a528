"""The graph and the net are our own code; pm4py mines the same traces as the reference."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.mining.dfg import directly_follows
from core.mining.heuristic import heuristic_net, parallel_branches
from tests.builders import log_of, traces_of


def reference_net(log, dependency, short_loops, parallel, min_count):
    from pm4py.algo.discovery.heuristics.variants import classic
    from pm4py.objects.log.obj import Event, EventLog, Trace

    traces = traces_of(log).values()
    events = EventLog([Trace([Event({"concept:name": step}) for step in case]) for case in traces])
    names = classic.Parameters
    parameters = {
        names.DFG_PRE_CLEANING_NOISE_THRESH: 0,
        names.DEPENDENCY_THRESH: dependency,
        names.LOOP_LENGTH_TWO_THRESH: short_loops,
        names.AND_MEASURE_THRESH: parallel,
        names.MIN_DFG_OCCURRENCES: min_count,
    }
    return classic.apply_heu(events, parameters)


def counts(edges):
    return {(a, b): count for a, b, count in edges.select("source", "target", "count").rows()}


def assert_equal_to_pm4py(log, dependency=0.5, short_loops=0.5, parallel=0.65, min_count=1):
    expected = reference_net(log, dependency, short_loops, parallel, min_count)
    graph = directly_follows(log)
    assert counts(graph.edges) == dict(expected.dfg)
    steps = dict(graph.activities.select("activity", "count").rows())
    assert steps == expected.activities_occurrences
    assert [{row[0]: row[1] for row in graph.start_activities.rows()}] == expected.start_activities
    assert [{row[0]: row[1] for row in graph.end_activities.rows()}] == expected.end_activities

    net = heuristic_net(log, dependency=dependency, short_loops=short_loops, min_count=min_count)
    assert counts(net.edges) == {
        (name, target.node_name): edges[0].dfg_value
        for name, node in expected.nodes.items()
        for target, edges in node.output_connections.items()
    }
    assert counts(net.edges) | counts(net.rejected) == counts(graph.edges)
    for source, target, value in net.edges.select("source", "target", "dependency").rows():
        assert value == pytest.approx(expected.dependency_matrix[source][target])

    found = parallel_branches(log, net.edges, dependency=dependency, threshold=parallel)
    assert {row[:4]: row[4] for row in found.rows()} == pytest.approx(
        {
            (name, side, first, second): measure
            for name, node in expected.nodes.items()
            for side, pairs in (("after", node.and_measures_out), ("before", node.and_measures_in))
            for first, others in pairs.items()
            for second, measure in others.items()
            if name not in (first, second)  # pm4py also pairs a step's own repeat with a branch
        }
    )


@settings(max_examples=80)
@given(
    traces=st.lists(st.text("ABCDE", min_size=1, max_size=9), min_size=1, max_size=14),
    dependency=st.sampled_from([0, 0.3, 0.5, 0.7, 1]),
    short_loops=st.sampled_from([0, 0.5, 0.7, 1]),
    parallel=st.sampled_from([0, 0.3, 0.65]),
    min_count=st.integers(1, 3),
)
@example(["ABCBD", "ABCBCBD"], 0.5, 0.5, 0.65, 1)
@example(["ABCD", "ACBD"] * 3, 0.5, 0.5, 0.65, 1)
def test_any_log_and_thresholds(traces, dependency, short_loops, parallel, min_count):
    assert_equal_to_pm4py(log_of(*traces), dependency, short_loops, parallel, min_count)


@pytest.mark.parametrize("name", ["sepsis.xes.gz", "bpic2012.xes.gz", "bpic2015_1.xes.gz"])
def test_real_logs(public_log, name):
    assert_equal_to_pm4py(public_log(name, lifecycle="all"))
