"""The best alignment of each variant with a model, as far as time allows."""

from contextlib import closing
from functools import lru_cache

from ...errors import InputError
from ...log import EventLog
from ...memo import per_log
from ...progress import Progress
from ..deviations import Move
from ..variants import find_variants
from .jobs import run_job
from .model import ProcessModel, Trace, without_detours

Alignment = tuple[Move, ...]
Alignments = dict[Trace, Alignment | None]  # None where the search grew too large


@per_log
def variant_traces(log: EventLog) -> list[Trace]:
    """The steps of each variant, the most common first."""
    name = log.activities.__getitem__
    cases = find_variants(log).first_case.tolist()
    return [tuple(map(name, log.activity[log.case_events(case)].tolist())) for case in cases]


def align(
    model: ProcessModel, traces: list[Trace], *, time_limit: float, progress: Progress
) -> Alignments:
    """Traces are taken in turn; those not reached are absent from the result.

    The empty trace comes first. Its alignment is the shortest way through the model.
    """
    known = _known(model)
    wanted = [(), *traces]
    waiting = [trace for trace in wanted if trace not in known]
    if waiting and known.get((), ()) is not None:
        _search(without_detours(model), waiting, known, time_limit=time_limit, progress=progress)
    if known.get((), ()) is None:
        raise InputError(
            "No way from the model's start to its end was found. It may deadlock, or keep opening "
            "branches that never end. Check that its splits and joins match."
        )
    return {trace: known[trace] for trace in wanted if trace in known}


@lru_cache(maxsize=4)
def _known(model: ProcessModel) -> Alignments:
    """Kept with the model, so that another filter or a longer limit redoes no variant."""
    known: Alignments = {run: tuple(zip(run, run, strict=True)) for run in model.runs}
    if model.runs:
        known[()] = tuple((step, None) for step in min(model.runs, key=len))
    return known


def _search(
    model: ProcessModel,
    traces: list[Trace],
    known: Alignments,
    *,
    time_limit: float,
    progress: Progress,
) -> None:
    names = sorted({*model.tasks, *(step for trace in traces for step in trace)})
    code = {None: None} | {name: n for n, name in enumerate(names)}
    name_of = {n: name for name, n in code.items()}
    job = {
        "kind": "align",
        "transitions": [(code[t.name], t.takes, t.gives) for t in model.transitions],
        "markings": (model.start, model.end),
        "traces": [[code[step] for step in trace] for trace in traces],
    }
    done = 0

    def report(time_gone: float) -> None:
        doing = f"Checking variant {max(done, 1):,} of {len(traces) - (not traces[0]):,}"
        progress(max(time_gone, done / len(traces)), doing)

    with closing(run_job(job, time_limit=time_limit, on_tick=report)) as results:
        for trace, moves in zip(traces, results, strict=False):
            failed = moves is None
            known[trace] = None if failed else tuple((name_of[a], name_of[b]) for a, b in moves)
            done += 1
            if failed and not trace:
                return
