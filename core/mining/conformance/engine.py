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
from itertools import pairwise
from typing import Any, NamedTuple

Marking = frozenset[tuple[int, int]]  # places that have tokens, with how many

# A search is cut off by its size, which bounds memory and is the same on every machine.
_MOST_MOVES = 1_500_000
_MOVES_PER_STEP = 20
_NO_PLACE = -1
_DIFFERENCE = 1 << 24  # more than any case has steps


class _TooHardError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class _Transition:
    step: int | None
    takes: Marking
    gives: Marking


@dataclass(frozen=True, eq=False)
class _Move:
    """pm4py's transition: a step expected, a step done, both, or neither for routing."""

    label: tuple[int | None, int | None]
    name: str = ""


class _State(NamedTuple):
    n_done: int
    marking: Marking

    def copy(self) -> "_State":
        return self


class _Product:
    """The synchronous product of a net and a trace, as a firing rule for pm4py's search.

    pm4py's own product fires in the order of a set, which changes from run to run, and with it the
    choice among equally good alignments. This one keeps the model's order, tries only moves that
    can matter to the next step, and remembers its answers from one variant to the next.
    """

    def __init__(self, net: list[_Transition], end: Marking, steps: set[int]) -> None:
        self.net, self.end = net, end
        self.takers, self.givers, self.doing = (defaultdict[int, list[int]](list) for _ in range(3))
        for n, transition in enumerate(net):
            for place in [place for place, _ in transition.takes] or [_NO_PLACE]:
                self.takers[place].append(n)
            for place, _ in transition.gives:
                self.givers[place].append(n)
            if transition.step is not None:
                self.doing[transition.step].append(n)
        self.model_moves = [_Move((t.step, None)) for t in net]
        self.joint_moves = [_Move((t.step, t.step)) for t in net]
        self.log_moves = {step: _Move((None, step)) for step in steps}
        self.transitions = [*self.model_moves, *self.joint_moves, *self.log_moves.values()]
        self.moves = lru_cache(maxsize=100_000)(self._moves)
        self.follow([])

    def follow(self, trace: list[int]) -> None:
        self.upcoming = [*trace, None]
        self.moves_left = _MOST_MOVES + _MOVES_PER_STEP * len(trace)

    def enabled_transitions(self, net: object, state: _State) -> dict[_Move, Marking]:
        moves = self.moves(state.marking, self.upcoming[state.n_done])
        self.moves_left -= len(moves) * (1 + len(state.marking) // 4)  # as memory grows
        if self.moves_left < 0:
            raise _TooHardError
        return moves

    def execute(self, move: _Move, net: object, state: _State) -> _State:
        marking = self.moves(state.marking, self.upcoming[state.n_done])[move]
        return _State(state.n_done + (move.label[1] is not None), marking)

    def _moves(self, marking: Marking, step: int | None) -> dict[_Move, Marking]:
        tokens = Counter(dict(marking))
        moves = {} if step is None else {self.log_moves[step]: marking}
        for n in sorted(self._worth_firing(tokens, step)):
            moves[self.model_moves[n]] = after = _fired(self.net[n], tokens)
            if step is not None and self.net[n].step == step:
                moves[self.joint_moves[n]] = after
        return moves

    def _worth_firing(self, tokens: Counter[int], step: int | None) -> list[int]:
        """The enabled part of a stubborn set (Valmari), which keeps a best alignment in reach.

        Without it, the search would try parallel branches in every order.
        """
        if len(tokens) == 1:  # nothing runs in parallel
            wanted = [n for place in (_NO_PLACE, *tokens) for n in self.takers[place]]
            return [n for n in wanted if self._lacks(n, tokens) is None]
        wanted = list(self._for_end(tokens) if step is None else self.doing[step])
        seen, enabled = set(wanted), []
        for n in wanted:
            if (place := self._lacks(n, tokens)) is None:
                enabled.append(n)
                others = {rival for place, _ in self.net[n].takes for rival in self.takers[place]}
            else:
                others = set(self.givers[place])
            wanted += others - seen
            seen |= others
        return enabled

    def _lacks(self, transition: int, tokens: Counter[int]) -> int | None:
        """The first place with too few tokens for it."""
        return min((p for p, n in self.net[transition].takes if tokens[p] < n), default=None)

    def _for_end(self, tokens: Counter[int]) -> list[int]:
        """Transitions of which one must fire before the end."""
        end = Counter(dict(self.end))
        if surplus := tokens - end:
            return self.takers[min(surplus)]
        return self.givers[min(end - tokens, default=_NO_PLACE)]


def _fired(transition: _Transition, tokens: Counter[int]) -> Marking:
    after = dict(tokens)
    for place, count in transition.takes:
        after[place] -= count
    for place, count in transition.gives:
        after[place] = after.get(place, 0) + count
    return frozenset(item for item in after.items() if item[1])


def _marking(tokens: list[int]) -> Marking:
    return frozenset(Counter(tokens).items())


def _cost(expected: int | None, done: int | None) -> int:
    """Of equally good alignments, the one that explains more of the case's steps wins."""
    return 0 if expected == done else _DIFFERENCE + (expected is None)


def _align(job: dict[str, Any]) -> Iterator[object]:
    """For each trace its moves as [expected, done], or null if none was found."""
    # pm4py's default search prunes states that it should not, and can miss the best alignment.
    from pm4py.algo.conformance.alignments.petri_net.variants import dijkstra_semantics

    net = [_Transition(step, *map(_marking, tokens)) for step, *tokens in job["transitions"]]
    start, end = map(_marking, job["markings"])
    product = _Product(net, end, {step for trace in job["traces"] for step in trace})
    costs = {move: _cost(*move.label) for move in product.transitions}
    settings = {
        "petri_semantics": product,
        "model_cost_function": costs,
        "sync_cost_function": costs,
        "trace_cost_function": [],
    }
    for trace in job["traces"]:
        product.follow(trace)
        first, last = _State(0, start), _State(len(trace), end)
        try:
            found = dijkstra_semantics.apply([], product, first, last, settings)
        except _TooHardError:
            found = None
        yield found and [move for _, move in found["alignment"] if move != (None, None)]


def _discover(job: dict[str, Any]) -> Iterator[object]:
    """The inductive miner's tree: [operator, children], a step's number, or null for no step."""
    from pm4py.algo.discovery.inductive import algorithm
    from pm4py.algo.discovery.inductive.dtypes.im_ds import IMDataStructureUVCL
    from pm4py.objects.dfg.obj import DFG
    from pm4py.objects.process_tree.utils.generic import fold

    def nested(tree: Any) -> object:
        if tree.operator is None:
            return None if tree.label is None else int(tree.label)
        children = [nested(child) for child in tree.children]
        return [tree.operator.name, children]

    log = Counter({tuple(map(str, trace)): 1 for trace in job["traces"]})
    settings = {"disable_fallthroughs": job["coarse"], "multiprocessing": False}
    # pm4py would hash a whole trace for each of its steps to count these.
    paths = Counter(path for trace in log for path in pairwise(trace))
    graph = DFG(paths, *(Counter(trace[end] for trace in log) for end in (0, -1)))
    yield nested(fold(algorithm.IMUVCL(settings).apply(IMDataStructureUVCL(log, graph), settings)))


JOBS = {"align": _align, "discover": _discover}

if __name__ == "__main__":
    asked = json.load(sys.stdin)
    # Ends this process even if the one that started it is gone.
    faulthandler.dump_traceback_later(asked["seconds"] + 5, exit=True)
    results, sys.stdout = sys.stdout, sys.stderr
    for result in JOBS[asked["kind"]](asked):
        print(json.dumps(result), file=results, flush=True)
