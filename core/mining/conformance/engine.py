"""The one place that calls pm4py. It runs as a program of its own: see `jobs`.

It reads one job as JSON, and prints a line of JSON for each result. Activities are numbers here.
"""

import faulthandler
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

Marking = frozenset[tuple[int, int]]  # places that have tokens, with how many

# A search is cut off by its size, which bounds memory and is the same on every machine.
_MOST_MOVES = 1_500_000
_MOVES_PER_STEP = 20
_NO_PLACE = -1


class _TooHardError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class _Transition:
    name: int
    label: int | None
    takes: Marking
    gives: Marking


class _Firing:
    """The firing rule, in the shape that pm4py asks for.

    pm4py's own rule returns sets, whose order changes from run to run, and with it the choice
    among equally good alignments. This one keeps the model's order, and remembers its answers
    from one variant to the next.
    """

    def __init__(self, transitions: list[_Transition], end: Marking, *, any_order: bool) -> None:
        self.moves_left = 0
        self.takers: dict[int, list[_Transition]] = defaultdict(list)
        for transition in transitions:
            for place in [place for place, _ in transition.takes] or [_NO_PLACE]:
                self.takers[place].append(transition)
        # Where rivals need just the same tokens, and those must go, one of the rivals has to fire.
        # It may as well fire first if no steps are being matched, or if it is lone routing.
        simple = {
            place
            for place, rivals in self.takers.items()
            if place not in dict(end)
            and all(t.takes == rivals[0].takes for t in rivals)
            and (any_order or [t.label for t in rivals] == [None])
        }
        self.urgent = {t for t in transitions if t.takes and all(p in simple for p, _ in t.takes)}
        self.successors = lru_cache(maxsize=100_000)(self._successors)

    def enabled_transitions(self, net: object, marking: Marking) -> dict[_Transition, Marking]:
        successors = self.successors(marking)
        self.moves_left -= 1 + len(successors)
        if self.moves_left < 0:
            raise _TooHardError
        return successors

    def execute(self, transition: _Transition, net: object, marking: Marking) -> Marking:
        return self.successors(marking)[transition]

    def _successors(self, marking: Marking) -> dict[_Transition, Marking]:
        tokens = Counter(dict(marking))
        near = {t for place in (_NO_PLACE, *tokens) for t in self.takers[place]}
        enabled = [t for t in near if all(tokens[place] >= n for place, n in t.takes)]
        enabled.sort(key=lambda t: t.name)
        if first := next((t for t in enabled if t in self.urgent), None):
            enabled = [t for t in enabled if t.takes == first.takes]
        self.moves_left -= len(enabled) * len(tokens)  # new markings cost most of the memory
        return {t: _fired(t, tokens) for t in enabled}


def _fired(transition: _Transition, tokens: Counter[int]) -> Marking:
    after = dict(tokens)
    for place, count in transition.takes:
        after[place] -= count
    for place, count in transition.gives:
        after[place] = after.get(place, 0) + count
    return frozenset(item for item in after.items() if item[1])


def _marking(tokens: list[int]) -> Marking:
    return frozenset(Counter(tokens).items())


def _align(job: dict[str, Any]) -> Iterator[object]:
    """For each trace its moves as [expected, done], or null if none was found."""
    # pm4py's default search prunes states that it should not, and can miss the best alignment.
    from pm4py.algo.conformance.alignments.petri_net.variants import dijkstra_semantics
    from pm4py.objects.petri_net.utils.align_utils import SKIP

    transitions = [
        _Transition(n, label, _marking(takes), _marking(gives))
        for n, (label, takes, gives) in enumerate(job["transitions"])
    ]
    net, start, end = SimpleNamespace(transitions=transitions), *map(_marking, job["markings"])
    for_steps, for_none = (_Firing(transitions, end, any_order=empty) for empty in (False, True))
    costs = {
        "model_cost_function": {t: int(t.label is not None) for t in transitions},
        "sync_cost_function": dict.fromkeys(transitions, 0),
    }
    for trace in job["traces"]:
        firing = for_steps if trace else for_none
        firing.moves_left = _MOST_MOVES + _MOVES_PER_STEP * len(trace)
        events = [{"concept:name": step} for step in trace]
        settings = costs | {"petri_semantics": firing, "trace_cost_function": [1] * len(trace)}
        try:
            found = dijkstra_semantics.apply(events, net, start, end, settings)
        except _TooHardError:
            found = None
        if found is None:
            yield None
            continue
        moves = (move for move in found["alignment"] if move[1] is not None)
        yield [[None if step == SKIP else step for step in move[::-1]] for move in moves]


def _discover(job: dict[str, Any]) -> Iterator[object]:
    """The inductive miner's tree: [operator, children], a step's number, or null for no step."""
    from pm4py.algo.discovery.inductive import algorithm
    from pm4py.algo.discovery.inductive.dtypes.im_ds import IMDataStructureUVCL
    from pm4py.objects.process_tree.utils.generic import fold

    def nested(tree: Any) -> object:
        if tree.operator is None:
            return None if tree.label is None else int(tree.label)
        children = [nested(child) for child in tree.children]
        return [tree.operator.name, children]

    log = Counter({tuple(map(str, trace)): 1 for trace in job["traces"]})
    settings = {"disable_fallthroughs": job["coarse"], "multiprocessing": False}
    yield nested(fold(algorithm.IMUVCL(settings).apply(IMDataStructureUVCL(log), settings)))


JOBS = {"align": _align, "discover": _discover}

if __name__ == "__main__":
    asked = json.load(sys.stdin)
    # Ends this process even if the one that started it is gone.
    faulthandler.dump_traceback_later(asked["seconds"] + 5, exit=True)
    results, sys.stdout = sys.stdout, sys.stderr
    for result in JOBS[asked["kind"]](asked):
        print(json.dumps(result), file=results, flush=True)
