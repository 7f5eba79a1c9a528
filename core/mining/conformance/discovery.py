"""A model of the process, mined from its log."""

from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError
from ...formatting import counted, percent
from ...log import EventLog
from ...memo import per_log
from ...progress import Progress, unwatched
from ..variants import find_variants
from .aligning import variant_traces
from .bpmn_writing import Block, Tree, as_bpmn
from .jobs import check_time_limit, run_job
from .long_cases import without_known_rounds

TIME_LIMIT = 60
# Steps in all variants times activities. Past this, the miner's search for steps that run beside
# all others takes minutes, so a tangle becomes a loop over its steps in any order.
_MOST_FOR_DETAIL = 250_000
_LONGEST_FOR_DETAIL = 10_000  # steps in a case


@dataclass(frozen=True)
class DiscoveredModel:
    bpmn: bytes
    n_variants: int  # that it was mined from; all their cases fit it
    n_cases: int
    share_of_cases: float

    def __str__(self) -> str:
        return (
            f"Mined from {counted(self.n_variants, 'variant')} with "
            f"{counted(self.n_cases, 'case')} ({percent(self.share_of_cases)}), which all fit."
        )

    def __repr__(self) -> str:
        return f"<DiscoveredModel: {self}>"

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_bytes(self.bpmn)


@per_log
def discover_model(
    log: EventLog,
    *,
    noise: float = 0,
    time_limit: float = TIME_LIMIT,
    progress: Progress = unwatched,
) -> DiscoveredModel:
    """A BPMN model from the inductive miner, which at least `1 - noise` of the cases fit.

    `noise` is the largest share of cases to leave out, those of the rarest variants first.
    """
    if not 0 <= noise < 1:
        raise InputError("Noise is a share of the cases: give a number from 0 to below 1.")
    check_time_limit(time_limit)
    covered = np.cumsum(find_variants(log).n_cases)
    n_variants = int(np.searchsorted(covered, round((1 - noise) * log.n_cases, 6))) + 1
    code = {name: n for n, name in enumerate(log.activities)}
    traces = [[code[step] for step in trace] for trace in variant_traces(log)[:n_variants]]
    size = sum(map(len, traces)) * len({step for trace in traces for step in trace})
    coarse = size > _MOST_FOR_DETAIL or max(map(len, traces)) > _LONGEST_FOR_DETAIL
    if coarse:
        traces = list(map(without_known_rounds, traces))
    job = {"kind": "discover", "traces": traces, "coarse": coarse}
    mining = run_job(
        job, time_limit=time_limit, on_tick=lambda gone: progress(gone, "Mining the model")
    )
    with closing(mining) as results:
        for tree in results:
            n_cases = int(covered[n_variants - 1])
            bpmn = as_bpmn(_named(tree, log.activities))
            return DiscoveredModel(bpmn, n_variants, n_cases, n_cases / log.n_cases)
    raise InputError(
        f"No model was found in {time_limit:g} seconds. Leave out more of the rare cases as noise, "
        "or filter out the longest cases."
    )


def _named(tree: Any, activities: tuple[str, ...]) -> Tree:
    if isinstance(tree, list):
        operator, children = tree
        return Block(operator, tuple(_named(child, activities) for child in children))
    return None if tree is None else str(activities[tree])
