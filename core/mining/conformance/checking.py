"""How well each case of a log follows a model, and where it does not."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from ...arrays import Floats, Ints
from ...formatting import counted, percent
from ...log import EventLog
from ...memo import per_log
from ...progress import Progress, unwatched
from ..variants import find_variants
from .aligning import Alignment, align, variant_traces
from .findings import Findings, find_deviations
from .jobs import check_time_limit
from .model import ProcessModel, model_of_variants
from .model_file import read_model
from .names import match_names

if TYPE_CHECKING:
    import pandas as pd

TIME_LIMIT = 60
STATUSES = ("fits", "deviates", "order unknown", "not checked")
FITS, DEVIATES, ORDER_UNKNOWN, NOT_CHECKED = range(4)


@dataclass(frozen=True, eq=False, repr=False)
class Conformance:
    """Arrays have one value for each case of `log`."""

    log: EventLog
    status: Ints  # positions in STATUSES
    fitness: Floats  # NaN where not checked
    findings: Findings
    n_out_of_time: int  # those of the cases not checked that a longer limit could reach
    model_notices: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Conformance: {self}>"

    def __str__(self) -> str:
        counts = (f"{name}: {counted(n, 'case')}" for name, n in self.counts.items() if n)
        return "; ".join(counts)

    @cached_property
    def counts(self) -> dict[str, int]:
        """The number of cases of each status."""
        return dict(zip(STATUSES, np.bincount(self.status, minlength=4).tolist(), strict=True))

    @property
    def mean_fitness(self) -> float | None:
        """Over the cases that were checked."""
        checked = self.fitness[self.status != NOT_CHECKED]
        return float(checked.mean()) if len(checked) else None

    @property
    def gaps(self) -> tuple[str, ...]:
        """Why some cases were not checked."""
        causes = {
            "the time limit ran out first": self.n_out_of_time,
            "the model offers too many ways to compare them with": self.counts["not checked"]
            - self.n_out_of_time,
        }
        return tuple(
            f"Not checked: {counted(n, 'case')} ({percent(n / self.log.n_cases)}), as {cause}."
            for cause, n in causes.items()
            if n
        )

    def cases(self) -> "pd.DataFrame":
        """`case_id`, `status`, `fitness` and `deviations`, the worst fit first."""
        return self.case_table().to_pandas()

    def deviations(self) -> "pd.DataFrame":
        """Each `deviation` in words, with its `cases`, the most common first."""
        return self.findings.table.to_pandas()

    def cases_with(self, deviation: str) -> list[str]:
        """The ids of the cases with a deviation, as `deviations` words it."""
        return self.log.case_ids.gather(self.findings.cases_named(deviation)).to_list()

    def worst_first(self, cases: Ints) -> Ints:
        return cases[np.argsort(self.fitness[cases], kind="stable")]

    def case_table(self, cases: Ints | None = None) -> pl.DataFrame:
        cases = self.worst_first(np.arange(self.log.n_cases)) if cases is None else cases
        return pl.DataFrame(
            {
                "case_id": self.log.case_ids.gather(cases),
                "status": pl.Series(STATUSES).gather(self.status[cases]),
                "fitness": pl.Series(self.fitness[cases], nan_to_null=True),
                "deviations": self.findings.sentences(cases),
            }
        )


def check_conformance(
    log: EventLog,
    model: ProcessModel | str | PathLike[str],
    *,
    paired: Mapping[str, str] | None = None,
    time_limit: float = TIME_LIMIT,
    progress: Progress = unwatched,
) -> Conformance:
    """Check each case against a model, or the BPMN or PNML file that holds one.

    `paired` names the activity of tasks that the log spells otherwise. Cases that are not reached
    in `time_limit` seconds have the status "not checked".
    """
    model = model if isinstance(model, ProcessModel) else read_model(model)
    names = match_names(model, log.activities, paired)
    notices = (*model.notices, *names.notices())
    return check_named(log, names.apply(model), notices, time_limit=time_limit, progress=progress)


def check_against_variants(
    log: EventLog,
    approved: Iterable[Sequence[str]],
    *,
    time_limit: float = TIME_LIMIT,
    progress: Progress = unwatched,
) -> Conformance:
    """Check each case against the nearest of some approved sequences of activities."""
    model = model_of_variants(approved)
    names = match_names(model, log.activities)
    model = names.apply(model) if names.activity_of else model
    return check_named(log, model, names.notices(), time_limit=time_limit, progress=progress)


@per_log
def check_named(
    log: EventLog,
    model: ProcessModel,
    notices: tuple[str, ...] = (),
    *,
    time_limit: float,
    progress: Progress = unwatched,
) -> Conformance:
    """The check itself, of a model whose tasks are spelled as the log's activities are."""
    check_time_limit(time_limit)
    variants, traces = find_variants(log), variant_traces(log)
    found = align(model, traces, time_limit=time_limit, progress=progress)
    shortest = len(found.get(()) or ())
    alignments = [found.get(trace) for trace in traces]
    differences = np.array(list(map(_differences, alignments)))[variants.of_case]
    findings = find_deviations(log, alignments)
    status = np.select(
        [np.isnan(differences), differences == 0, findings.only_ties],
        [NOT_CHECKED, FITS, ORDER_UNKNOWN],
        DEVIATES,
    )
    unreached = np.array([trace not in found for trace in traces], dtype=bool)
    return Conformance(
        log,
        status=status,
        fitness=1 - differences / (log.case_lengths + shortest),
        findings=findings,
        n_out_of_time=int(variants.n_cases[unreached].sum()),
        model_notices=notices,
    )


def _differences(alignment: Alignment | None) -> float:
    return np.nan if alignment is None else sum(due != done for due, done in alignment)
