from collections import defaultdict
from itertools import combinations
from xml.etree.ElementTree import fromstring

from hypothesis import given, settings
from hypothesis import strategies as st

from core import check_conformance, discover_model, read_model
from core.mining.conformance.bpmn_writing import Block, as_bpmn
from core.mining.conformance.engine import JOBS
from core.mining.conformance.long_cases import without_known_rounds
from tests.builders import log_of


@settings(max_examples=25)
@given(st.lists(st.text("ABCDE", min_size=1, max_size=6), min_size=1, max_size=5))
def test_a_log_fits_its_own_model_whose_shapes_never_overlap(in_process, file, traces):
    log = log_of(*traces)
    bpmn = discover_model(log).bpmn
    assert check_conformance(log, file(bpmn, "model.bpmn")).counts["fits"] == len(traces)
    root = fromstring(bpmn)
    drawn = [part.get("bpmnElement") for part in root.find(".//{*}BPMNPlane")]
    assert sorted(drawn) == sorted(part.get("id") for part in root.find("{*}process"))
    boxes = [list(map(int, box.attrib.values())) for box in root.findall(".//{*}Bounds")]
    for (x, y, width, height), (x2, y2, width2, height2) in combinations(boxes, 2):
        assert x + width < x2 or x2 + width2 < x or y + height < y2 or y2 + height2 < y


rounds = st.tuples(st.lists(st.integers(0, 4), min_size=1, max_size=4), st.integers(1, 6))
looping = st.lists(rounds, min_size=1, max_size=5).map(
    lambda parts: [step for steps, times in parts for step in steps * times]
)


@given(st.lists(looping, min_size=1, max_size=3))
def test_shortened_cases_give_the_model_of_the_whole_ones(traces):
    def mined(traces):
        return unordered(next(JOBS["discover"]({"traces": traces, "coarse": True})))

    def unordered(tree):
        if not isinstance(tree, list):
            return tree
        parts = list(map(unordered, tree[1]))
        return tree[0], sorted(parts, key=repr) if tree[0] in ("XOR", "PARALLEL") else parts

    assert mined(list(map(without_known_rounds, traces))) == mined(traces)


def test_noise_leaves_out_at_most_its_share_of_cases(in_process, file):
    log = log_of(*["ABC"] * 7, "AC", "AC", "ABCD")
    for noise, fitting in ((0.05, 10), (0.1, 9), (0.29, 9), (0.3, 7)):
        model = file(discover_model(log, noise=noise).bpmn, "model.bpmn")
        assert check_conformance(log, model).counts["fits"] == fitting


def test_names_are_kept_exactly(in_process, file):
    names = ['<a> & "b"', "Pay", "pay", " two\nlines\t", ">>", "承認"]
    log = log_of(names)
    model = read_model(file(discover_model(log).bpmn, "model.bpmn"))
    assert model.tasks == tuple(sorted(names))
    assert check_conformance(log, model).counts["fits"] == 1


def test_pm4py_opens_the_commands_file_and_agrees_on_fitness(in_process, run, file, tmp_path):
    import pm4py
    from pm4py.algo.conformance.alignments.petri_net import algorithm
    from pm4py.objects.log.obj import Trace

    rows = [f"{n},{step}\n" for n, t in enumerate(["ABCD", "ACBD", "AED", "AEFED"]) for step in t]
    path = tmp_path / "model.bpmn"
    assert run("discover", file("".join(["case_id,activity\n", *rows])), "-o", path).code == 0
    net = pm4py.convert_to_petri_net(pm4py.read_bpmn(str(path)))
    pm4py.write_pnml(*net, str(tmp_path / "model.pnml"))
    traces = ["ABCD", "AD", "DCBA", "ABEFD", "AEFEFED", "FF"]
    search = algorithm.Variants.VERSION_DIJKSTRA_NO_HEURISTICS
    events = [Trace({"concept:name": step} for step in trace) for trace in traces]
    expected = [algorithm.apply_trace(each, *net, variant=search)["fitness"] for each in events]
    for model in (path, tmp_path / "model.pnml"):
        assert check_conformance(log_of(*traces), model).fitness.tolist() == expected


def trees():
    def block(children):
        operators = st.sampled_from(["SEQUENCE", "XOR", "PARALLEL", "LOOP"])
        return st.builds(Block, operators, st.tuples(children, children))

    return st.recursive(st.sampled_from([*"ABCD", None]), block, max_leaves=5)


@settings(max_examples=25)
@given(left=trees(), right=trees(), trace=st.text("ABCDE", max_size=5))
def test_the_reduced_search_agrees_with_pm4pys_full_one(in_process, file, left, right, trace):
    import pm4py
    from pm4py.algo.conformance.alignments.petri_net.variants import dijkstra_semantics

    path = file(as_bpmn(Block("SEQUENCE", ("S", Block("PARALLEL", (left, right))))), "model.bpmn")
    model = read_model(path)
    net, places = pm4py.PetriNet(), defaultdict(lambda: pm4py.PetriNet.Place(""))
    for each in model.transitions:
        net.transitions.add(transition := pm4py.PetriNet.Transition("", each.name))
        transition.in_arcs.update(pm4py.PetriNet.Arc(places[p], transition) for p in each.takes)
        transition.out_arcs.update(pm4py.PetriNet.Arc(transition, places[p]) for p in each.gives)
    start = pm4py.Marking(places[p] for p in model.start)
    events = [{"concept:name": step} for step in f"S{trace}"]
    cost, shortest = (
        dijkstra_semantics.apply(each, net, start, pm4py.Marking())["cost"] // 10_000
        for each in (events, [])
    )
    fitness = check_conformance(log_of(f"S{trace}"), model).fitness
    assert fitness.tolist() == [1 - cost / (len(events) + shortest)]
