import pytest

from core import InputError, check_conformance, read_model
from tests.builders import log_of

START, END = '<startEvent id="s"/>', '<endEvent id="e"/>'


def process(tasks, flows, others=START + END):
    """`flows` are pairs of one-letter ids; each task is named by its id."""
    nodes = "".join(f'<task id="{task}" name="{task}"/>' for task in tasks)
    arrows = "".join(f'<sequenceFlow sourceRef="{a}" targetRef="{b}"/>' for a, b in flows.split())
    return nodes + arrows + others


def bpmn(*processes):
    inside = "".join(f'<process id="p{n}">{each}</process>' for n, each in enumerate(processes))
    return f"<definitions>{inside}</definitions>"


def with_node(node, tasks="AB", flows="sA AX XB Be"):
    return bpmn(process(tasks, flows, START + END + node))


INSIDE = process("CD", "iC CD Do", '<startEvent id="i"/><endEvent id="o"/>')
LINKS = "".join(
    f'<intermediate{kind}Event id="{n}"><linkEventDefinition name="on"/></intermediate{kind}Event>'
    for kind, n in (("Throw", "X"), ("Catch", "Y"))
)
TERMINATE = '<endEvent id="X"><terminateEventDefinition/></endEvent>'
LOOP = '<task id="X" name="X"><standardLoopCharacteristics/></task>'
PNML = """<pnml><net><page><place id="a"><initialMarking><text>1</text></initialMarking></place>
<place id="b"/><place id="c"/><place id="d"/>
<transition id="A"><name><text>A+complete</text></name></transition>
<transition id="B"><name><text>B</text></name></transition>
<transition id="t"><name><text>tau</text></name><toolspecific activity="$invisible$"/></transition>
<arc source="a" target="A"/><arc source="A" target="b"><inscription><text>2</text></inscription>
</arc><arc source="b" target="B"/><arc source="B" target="c"/><arc source="t" target="d"/>
<arc source="c" target="t"><inscription><text>2</text></inscription></arc></page></net></pnml>"""


@pytest.mark.parametrize(
    ("text", "fitting", "deviating"),
    [
        (bpmn(process("ABC", "sA AB AC Be Ce")), "ABC ACB", "AB"),
        (bpmn(process("AB", "AB", "")), "AB", "BA"),
        (with_node(f'<subProcess id="X">{INSIDE}</subProcess>'), "ACDB", "AB ACBD"),
        (with_node('<subProcess id="X" name="X"/>'), "AXB", "AB"),
        (with_node(LOOP), "AXB AXXXB", "AB"),
        (with_node('<intermediateCatchEvent id="X" name="Wait"/>'), "AB", "A"),
        (with_node('<intermediateCatchEvent id="X" name="X"/>'), "AXB", "AB"),
        (with_node(LINKS, flows="sA AX YB Be"), "AB", "A"),
        (with_node(TERMINATE, "ABC", "sA AB AC BX Ce"), "AB ACB", "AC"),
        (
            with_node('<boundaryEvent id="X" attachedToRef="A"/>', "ABC", "sA AB XC Be Ce"),
            "AB AC C",
            "B ABC",
        ),
        (with_node(LOOP + '<boundaryEvent id="Y" attachedToRef="X"/>'), "AXXB AXX", "AB"),
        (PNML, "ABB", "AB ABBB"),
    ],
)
def test_a_model_allows_what_its_notation_means(in_process, file, text, fitting, deviating):
    log = log_of(*fitting.split(), *deviating.split())
    fits = check_conformance(log, file(text, "model.xml")).fitness == 1
    assert fits.tolist() == [True] * len(fitting.split()) + [False] * len(deviating.split())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_node('<inclusiveGateway id="X" name="Which?"/>'), "“Which.” .* inclusive"),
        (with_node('<task id="X" name="X"/><task id="Y" name="Loose"/>'), "leads to “Loose”"),
        (with_node(""), "not attached"),
        (bpmn(process("A", "sA Ae"), process("B", "sB Be")), "2 processes"),
        (PNML.replace("<text>1<", "<text>1000000000000<"), "whole numbers up to 100"),
        (PNML.replace('"B"/>', '"B"><arctype><text>reset</text></arctype></arc>'), "reset"),
        ('<!DOCTYPE pnml [<!ENTITY a "b">]><pnml>&a;</pnml>', "never expanded"),
        (PNML[:200], "truncated"),
        ("<log/>", "not a process model"),
        ("case,activity", "not XML"),
        ("", "not XML"),
    ],
)
def test_what_cannot_be_checked_is_refused(file, text, message):
    with pytest.raises(InputError, match=message):
        read_model(file(text, "model.xml"))


def test_a_model_has_a_size_limit(file):
    with pytest.raises(InputError, match="limit of 5 MB"):
        read_model(file(PNML + " " * (5 << 20), "model.pnml"))
