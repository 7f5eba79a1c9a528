"""`casetrail sample`."""

from pathlib import Path
from typing import Annotated, cast

import typer

from ..audit.sampling.evaluation import evaluate_sample
from ..audit.sampling.plan import Method, SamplePlan
from ..audit.sampling.results_file import read_errors, results_table
from ..audit.sampling.selection import draw_sample
from ..formatting import counted, money
from ..log import EventLog
from ..reading.report import ImportReport
from ..workspace.samples import key_items
from ..workspace.store import NotStoredError, Workspace
from ..workspace.verdicts import Verdicts
from ..writing.csv_file import write_csv
from .options import Request, reads_log_or_table
from .output import inputs, notice, output_file, say_json


@reads_log_or_table
def command(
    log: EventLog,
    report: ImportReport,
    request: Request,
    method: Annotated[
        str, typer.Option(metavar="monetary|attribute", help="Test amounts, or a control.")
    ] = "monetary",
    risk: Annotated[float, typer.Option(metavar="R", help="Of a wrong acceptance.")] = 0.05,
    tolerable: Annotated[float, typer.Option(metavar="T", help="The tolerable error.")] = 0.05,
    expected: Annotated[float, typer.Option(metavar="E", help="The expected error.")] = 0.0,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed draws the same.")] = 0,
    in_currency: Annotated[
        str | None, typer.Option(metavar="CODE", help="Sample only this currency.")
    ] = None,
    errors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The sample's CSV with `error` filled in, to evaluate."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT.csv", help="The cases to examine.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write the figures as JSON.")] = False,
) -> None:
    plan = SamplePlan(
        method=cast(Method, method),  # the plan checks it
        risk=risk,
        tolerable=tolerable,
        expected=expected,
        seed=seed,
        currency=in_currency,
        key_items=_key_items(log, report, request),
    )
    sample = draw_sample(log, plan)
    found = read_errors(errors, sample) if errors else {}
    evaluation = evaluate_sample(sample, found) if errors else None
    notice(f"{sample.plan}. Planned size: {sample.size:,}.")
    for part, currency, cases, amount in sample.parts.rows():
        worth = f", {money(amount, currency)}" if amount else ""
        notice(f"{part.capitalize()}: {counted(cases, 'case')}{worth}.")
    notice(f"{sample.coverage_in_words()} {sample.unusual_amounts_in_words()}".rstrip())
    if errors and evaluation:
        inputs.add(errors.resolve())
        notice(f"Projected error: {evaluation.in_words(evaluation.projected_error)}.")
        notice(" ".join((evaluation.conclusion, *evaluation.notes)))
    if output or not as_json:
        with output_file(output) as file:
            notice(write_csv(results_table(sample, found), file))
    if as_json:
        say_json(sample.to_dict() | {"evaluation": evaluation and evaluation.to_dict()})


def _key_items(log: EventLog, report: ImportReport, request: Request) -> tuple[str, ...]:
    try:
        verdicts = Verdicts.of_files(Workspace.default(), request.sources, log, report)
    except NotStoredError:
        notice("The workspace does not hold this file, so there are no key items.")
        return ()
    return key_items(verdicts.standings())
