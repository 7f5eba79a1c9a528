"""Each sample, drawn again from its plan, with what was found in it."""

from datetime import datetime

import polars as pl

from ...audit.sampling.evaluation import Evaluation
from ...audit.sampling.plan import METHOD_NAMES
from ...audit.sampling.sample import NEGATIVE, ZERO, Sample
from ...formatting import day
from ..contents import Look, Section, Table, by_currency, headed
from ..recipe import RecordedSample
from ..work import Work

_CASES = {
    **{"case_id": "Case", "part": "Part", "cases": "Cases", "amount": "Amount"},
    **{"currency": "Currency", "result": "Result", "error": "Error"},
}
_RESULTS = {"at": "Time", "reviewer": "Reviewer", "case_id": "Case", "error": "Error"}
_PRINTED_CASES = 300


def sample_sections(work: Work) -> list[Section]:
    recorded = work.recipe.samples
    titles = ["Sample"] if len(recorded) == 1 else [f"Sample {n + 1}" for n in range(len(recorded))]
    return [
        _section(title, one, *drawn)
        for title, one, drawn in zip(titles, recorded, work.samples, strict=True)
    ]


def _section(
    title: str, recorded: RecordedSample, sample: Sample, evaluation: Evaluation
) -> Section:
    entry, plan = recorded.entry, recorded.entry.plan
    coverage = {"Coverage by count": sample.coverage_by_count}
    coverage |= by_currency("Coverage by amount", sample.coverage_by_amount)
    unit = (plan.currency or "amount") if plan.method == "monetary" else "cases"
    design = {
        "Method": METHOD_NAMES[plan.method],
        "Drawn": day(datetime.fromisoformat(entry.drawn_at)),
        "Drawn by": entry.drawn_by,
        "Drawn from": "; ".join(map(str, entry.filters)) or "The whole log",
        "Risk of a wrong acceptance": f"{plan.risk * 100:g}%",
        "Tolerable error": f"{plan.tolerable * 100:g}%",
        "Expected error": f"{plan.expected * 100:g}%",
        "Seed": plan.seed,
        "Planned size": sample.size,
        "Interval": sample.interval,
        "Cases in the population": sample.population.height,
        **by_currency("Amount of the population", sample.book_amounts),
        "Cases to examine": sample.selected.height,
        **coverage,
        "Fingerprint of the population": sample.fingerprint,
    }
    result = "Within" if evaluation.within_tolerable else "Above"
    found = {
        "Result": "No conclusion yet" if evaluation.pending else f"{result} the tolerable error",
        "Cases with no result yet": evaluation.pending,
        "Cases with an error": evaluation.errors,
        f"Error in cases examined in full ({unit})": evaluation.known_error,
        f"Projected error ({unit})": evaluation.projected_error,
        f"Upper bound ({unit})": evaluation.upper_bound,
        f"Tolerable error ({unit})": evaluation.tolerable_error,
        f"Understatement ({unit})": evaluation.understatement or None,
    }
    looks: dict[str, Look] = {**dict.fromkeys(coverage, "share"), "Seed": "digits"}
    results = pl.DataFrame(map(vars, recorded.results), infer_schema_length=None)
    return Section(
        title,
        (
            evaluation.conclusion,
            *evaluation.notes,
            *filter(None, [sample.unusual_amounts_in_words()]),
        ),
        (
            Table.of_facts(
                f"{title} plan", design, looks, worded=["Method", "Drawn", "Drawn from"]
            ),
            Table.of(f"{title} population", headed(sample.parts, _CASES)),
            Table.of_facts(f"{title} evaluation", found),
            Table.of(
                f"{title} cases", _examined(sample.selected, recorded), printed=_PRINTED_CASES
            ),
            Table.of(
                f"{title} zero and negative",
                headed(sample.of_parts(ZERO, NEGATIVE), _CASES),
                printed=20,
            ),
            Table.of(f"{title} entries", headed(results, _RESULTS), printed=0),
        ),
    )


def _examined(selected: pl.DataFrame, recorded: RecordedSample) -> pl.DataFrame:
    errors = [recorded.errors.get(case_id) for case_id in selected["case_id"]]
    results = ["none yet" if e is None else "error" if e else "correct" for e in errors]
    table = selected.with_columns(result=pl.Series(results))
    if recorded.entry.plan.method == "monetary":
        table = table.with_columns(error=pl.Series(errors, dtype=pl.Float64))
    return headed(table, _CASES)
