from itertools import combinations
from xml.etree.ElementTree import fromstring

from hypothesis import given, settings
from hypothesis import strategies as st

from core import check_conformance, discover_model, read_model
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
