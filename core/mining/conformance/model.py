"""A model of the process as a Petri net, whatever it was read from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...errors import InputError

Trace = tuple[str, ...]
Tokens = tuple[int, ...]  # places, each as often as it has a token


@dataclass(frozen=True)
class Transition:
    takes: Tokens
    gives: Tokens
    name: str | None = None  # None for routing, which no log records
    is_event: bool = False  # a BPMN event: a step only if the log has an activity of its name


@dataclass(frozen=True, repr=False)
class ProcessModel:
    """A case fits if its steps can take the tokens from `start` to exactly `end`."""

    transitions: tuple[Transition, ...]
    start: Tokens
    end: Tokens = ()
    notices: tuple[str, ...] = ()  # what the reader had to assume
    runs: tuple[Trace, ...] = ()  # all that it allows, if it was made from a list of them

    def __repr__(self) -> str:
        return f"<ProcessModel: {len(self.tasks):,} tasks>"

    @property
    def tasks(self) -> tuple[str, ...]:
        return tuple(sorted({t.name for t in self.transitions if t.name and not t.is_event}))

    @property
    def events(self) -> tuple[str, ...]:
        return tuple(sorted({t.name for t in self.transitions if t.name and t.is_event}))


def without_detours(model: ProcessModel) -> ProcessModel:
    """The same model, where a choice is made by its first step and not by routing before it.

    A search then need not guess, for each of many parallel choices, which way it will go.
    """
    givers = Counter(place for t in model.transitions for place in t.gives)
    shared = {place for t in model.transitions if len(t.takes) > 1 for place in t.takes}
    kept_apart = {*shared, *model.start, *model.end}
    comes_from: dict[Tokens, Tokens] = {}

    def origin(tokens: Tokens) -> Tokens:
        while tokens in comes_from:
            tokens = comes_from[tokens]
        return tokens

    kept = []
    for t in model.transitions:
        passes_on = t.name is None and len(t.takes) == len(t.gives) == 1
        only_way_in = passes_on and givers[t.gives[0]] == 1 and t.gives[0] not in kept_apart
        if only_way_in and origin(t.takes) != t.gives:
            comes_from[t.gives] = origin(t.takes)
        else:
            kept.append(t)
    return replace(model, transitions=tuple(replace(t, takes=origin(t.takes)) for t in kept))


def model_of_variants(variants: Iterable[Sequence[str]]) -> ProcessModel:
    """The model that allows these sequences of activities and nothing else."""
    after: dict[tuple[int, str], int] = {}
    ends = []
    runs = tuple(sorted(set(map(tuple, variants))))
    for variant in runs:
        place = 0
        for step in variant:
            place = after.setdefault((place, step), len(after) + 1)
        ends.append(Transition((place,), ()))
    if not after:
        raise InputError("No variant is approved. Approve at least one, or give a model file.")
    steps = (Transition((place,), (to,), step) for (place, step), to in after.items())
    return ProcessModel((*steps, *ends), start=(0,), runs=runs)
