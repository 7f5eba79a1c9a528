"""BPMN 2.0 as a Petri net. What has no exact translation is refused, never approximated."""

from collections import defaultdict
from xml.etree.ElementTree import Element

from ...errors import InputError
from ...formatting import counted, listed, quoted
from .model import ProcessModel, Tokens, Transition

_TASKS = {
    *("task", "userTask", "serviceTask", "manualTask", "scriptTask", "sendTask", "receiveTask"),
    *("businessRuleTask", "callActivity", "subProcess", "transaction", "adHocSubProcess"),
}
_CHOICES = {"exclusiveGateway", "eventBasedGateway"}
_EVENTS = {"startEvent", "endEvent", "intermediateCatchEvent", "intermediateThrowEvent"}
_NODES = {
    *(*_TASKS, *_CHOICES, *_EVENTS),
    *("boundaryEvent", "parallelGateway", "inclusiveGateway", "complexGateway"),
}
_USE_GATEWAYS = "Redraw it with exclusive and parallel gateways."
_MOST_NESTED = 20


def from_bpmn(root: Element) -> ProcessModel:
    pools = [pool for pool in root.findall("process") if any(e.tag in _TASKS for e in pool)]
    if not pools:
        raise InputError("The file holds no process with tasks. Export the process diagram.")
    if len(pools) > 1:
        names = {e.get("processRef"): e.get("name") for e in root.iter("participant")}
        titles = listed(quoted(names.get(pool.get("id")) or _title(pool)) for pool in pools)
        raise InputError(
            f"The file holds {len(pools):,} processes: {titles}. Keep the one that the log "
            "records, and collapse or remove the others."
        )
    net = _Net()
    start = net.place()
    _Scope(net, pools[0], depth=0).translate(start, done=())
    notices = [f"Left out: {counted(net.unnamed, 'task')} without a name."] if net.unnamed else []
    return ProcessModel(tuple(net.transitions), start, notices=tuple(notices))


class _Net:
    def __init__(self) -> None:
        self.transitions: list[Transition] = []
        self.n_places = 0
        self.unnamed = 0

    def place(self) -> Tokens:
        self.n_places += 1
        return (self.n_places - 1,)

    def add(self, takes: Tokens, gives: Tokens, node: Element | None = None) -> None:
        name = None if node is None else _name(node)
        is_event = node is not None and node.tag not in _TASKS
        self.transitions.append(Transition(tuple(sorted(takes)), gives, name, is_event))


class _Scope:
    """A process, or the inside of a subprocess."""

    def __init__(self, net: _Net, element: Element, *, depth: int) -> None:
        if depth > _MOST_NESTED:
            raise InputError(
                f"Subprocesses are nested more than {_MOST_NESTED} deep. Flatten them."
            )
        self.net, self.element, self.depth = net, element, depth
        self.nodes = [node for node in element if node.tag in _NODES]
        self.by_id = {node.get("id"): node for node in self.nodes}
        if len(self.by_id) < len(self.nodes):
            raise InputError("Two elements of the model have the same id. Export it again.")
        # A token waits before a node. Only a parallel gateway tells its arrows apart.
        self.before = {node: net.place() for node in self.nodes}
        self.incoming: dict[Element, Tokens] = defaultdict(tuple)
        self.outgoing: dict[Element, Tokens] = defaultdict(tuple)
        self.conditional: set[Element] = set()
        for flow in element.findall("sequenceFlow"):
            source, target = self._node(flow.get("sourceRef")), self._node(flow.get("targetRef"))
            self._connect(source, target)
            if flow.find("conditionExpression") is not None:
                self.conditional.add(source)
        self._connect_links()

    def translate(self, start: Tokens, *, done: Tokens) -> None:
        for node in self.nodes:
            self._check(node)
        roots = self._begin(start)
        has_forks = len(roots) > 1 or any(self._forks(node) for node in self.nodes)
        if self.depth and has_forks and self._n_exits() > 1:
            raise _unsupported(
                self.element,
                "a subprocess with parallel branches and several ends",
                "Join its branches before a single end event.",
            )
        stopped = self.net.place()
        for node in self.nodes:
            stops_all = has_forks and not self.depth and _defines(node, "terminate", "error")
            after = self.outgoing[node] or (stopped if stops_all else done)
            self._translate(node, after)
        if not self.depth and any(t.gives == stopped for t in self.net.transitions):
            for place in range(self.net.n_places):  # what still runs is abandoned
                self.net.add((place, *stopped), stopped)
            self.net.add(stopped, ())

    def _translate(self, node: Element, after: Tokens) -> None:
        net, before = self.net, self.before[node]
        if node.tag == "parallelGateway":
            net.add(self.incoming[node] or before, after)
        elif node.tag in _CHOICES:
            branches: list[Tokens] = [(place,) for place in self.outgoing[node]]
            for branch in branches or [after]:
                net.add(before, branch)
        elif node.tag == "boundaryEvent":
            # The log may or may not have recorded the task that was interrupted.
            task = self._node(node.get("attachedToRef"))
            if _has_inside(task):
                raise _unsupported(node, "an event on a subprocess's boundary", _USE_GATEWAYS)
            net.add(self.before[task], before)
            net.add(self.before[task], before, task)
            if _loop(task) is not None:
                net.add(before, before, task)
            net.add(before, after, node)
        elif node.tag in _EVENTS:
            net.add(before, after, node)
        else:
            self._activity(node, before, after)

    def _activity(self, node: Element, before: Tokens, after: Tokens) -> None:
        net = self.net
        if (loop := _loop(node)) is not None:
            again, finished = net.place(), net.place()
            net.add(before, again)
            net.add(finished, again)
            net.add(finished, after)
            if loop.get("testBefore") == "true":
                net.add(before, after)
            before, after = again, finished
        if _has_inside(node):
            _Scope(net, node, depth=self.depth + 1).translate(before, done=after)
        else:
            net.unnamed += _name(node) is None
            net.add(before, after, node)

    def _begin(self, start: Tokens) -> Tokens:
        """Any one start event begins a case. Without one, all that has no way in begins at once."""
        starts = [node for node in self.nodes if node.tag == "startEvent"]
        roots = [
            node
            for node in self.nodes
            if not self.incoming[node] and node.tag not in ("startEvent", "boundaryEvent")
        ]
        if starts and roots:
            raise InputError(
                f"No arrow leads to {listed(quoted(_title(node)) for node in roots)} in the model. "
                "Connect or remove what is loose."
            )
        if not starts and not roots:
            raise InputError("The model does not say where cases start. Add a start event.")
        together = tuple(self.before[node][0] for node in roots)
        for first in [self.before[node] for node in starts] or [together]:
            self.net.add(start, first)
        return together

    def _check(self, node: Element) -> None:
        loop = node.find("multiInstanceLoopCharacteristics")
        at_once = loop is not None and loop.get("isSequential") != "true"
        refused = {
            "an inclusive (OR) gateway": node.tag == "inclusiveGateway",
            "a complex gateway": node.tag == "complexGateway",
            "a parallel event gateway": node.get("eventGatewayType") == "Parallel",
            "an ad-hoc subprocess": node.tag == "adHocSubProcess" and _has_inside(node),
            "an event subprocess": node.get("triggeredByEvent") == "true",
            "a subprocess that runs several times at once": at_once and _has_inside(node),
            "a compensation": node.get("isForCompensation") == "true"
            or _defines(node, "compensate"),
            "a non-interrupting boundary event": node.get("cancelActivity") == "false",
            "an error that leaves a subprocess": self.depth > 0
            and node.tag == "endEvent"
            and _defines(node, "error", "cancel"),
            "a step with conditions on its own arrows": node in self.conditional
            and not node.tag.endswith("Gateway")
            and len(self.outgoing[node]) > 1,
        }
        for construct, found in refused.items():
            if found:
                raise _unsupported(node, construct, _USE_GATEWAYS)

    def _forks(self, node: Element) -> bool:
        return len(self.outgoing[node]) > 1 and node.tag not in _CHOICES

    def _n_exits(self) -> int:
        last = (node for node in self.nodes if not self.outgoing[node])
        return sum(1 if n.tag == "parallelGateway" else len(self.incoming[n]) or 1 for n in last)

    def _connect(self, source: Element, target: Element) -> None:
        place = self.net.place() if target.tag == "parallelGateway" else self.before[target]
        self.outgoing[source] += place
        self.incoming[target] += place

    def _connect_links(self) -> None:
        links = [
            (node, link.get("name") or node.get("name"))
            for node in self.nodes
            for link in node.findall("linkEventDefinition")
        ]
        catches = {name: node for node, name in links if node.tag == "intermediateCatchEvent"}
        for node, name in links:
            if name not in catches:
                raise InputError(f"The link {quoted(_title(node))} leads nowhere. Connect it.")
            if node.tag == "intermediateThrowEvent":
                self._connect(node, catches[name])

    def _node(self, reference: str | None) -> Element:
        if reference not in self.by_id:
            raise InputError(
                "An arrow or a boundary event in the model is not attached to a task, gateway or "
                "event. Attach it, and export the model again."
            )
        return self.by_id[reference]


def _name(node: Element) -> str | None:
    name = node.get("name", "")
    return name if name.strip() else None


def _title(node: Element) -> str:
    return _name(node) or node.get("id", node.tag)


def _has_inside(node: Element) -> bool:
    return any(child.tag in _NODES for child in node)


def _defines(node: Element, *kinds: str) -> bool:
    return any(node.find(f"{kind}EventDefinition") is not None for kind in kinds)


def _loop(node: Element) -> Element | None:
    return next((child for child in node if child.tag.endswith("LoopCharacteristics")), None)


def _unsupported(node: Element, construct: str, remedy: str) -> InputError:
    return InputError(
        f"{quoted(_title(node))} in the model is {construct}, which cannot be checked. {remedy}"
    )
