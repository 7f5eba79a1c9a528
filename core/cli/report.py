"""`casetrail report`"""

from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Annotated

from typer import Option

from ..audit.rules.rule import load_rules
from ..conditions.vocabulary import load_filters
from ..errors import InputError
from ..formatting import listed
from ..report.preparing import DEFAULT_TOP, make_workpaper
from ..report.recipe import Labelling
from ..scoring.methods import DEFAULT_METHOD, METHODS, method_named
from ..scoring.ranking import DEFAULT_SEED
from .options import Request, announce, terminal_progress, with_shared_options
from .output import inputs, notice, output_file


def _report(
    request: Request,
    output: Annotated[Path, Option("--output", "-o", metavar="PACK.zip", help="The workpaper.")],
    rules: Annotated[
        Path | None,
        Option(metavar="FILE", help="A TOML file of rules. Without it, those kept with the log."),
    ] = None,
    only_case: Annotated[
        str | None, Option(metavar="ID", help="Report on this case alone.")
    ] = None,
    top: Annotated[
        int, Option(min=0, metavar="N", help="How many cases to list from the top of the ranking.")
    ] = DEFAULT_TOP,
    method: Annotated[str | None, Option(help=f"{listed(METHODS, 'or', most=20)}.")] = None,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="Score with this saved model.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same scores.")] = DEFAULT_SEED,
    fit_on: Annotated[
        Path | None,
        Option(metavar="FILE", help="A TOML file of filters. Learn only from what they leave."),
    ] = None,
    title: Annotated[str, Option(help="The report's heading.")] = "",
    prepared_by: Annotated[str, Option(metavar="NAME", help="Printed under the heading.")] = "",
) -> None:
    """Write the workpaper: a report, a workbook and a manifest in one zip."""
    if model and (method or fit_on):
        raise InputError("A saved model has been fitted already. Leave out --method and --fit-on.")
    method_named(method or DEFAULT_METHOD)  # refuses the name before a long read
    inputs.update(path.resolve() for path in (rules, model, fit_on) if path)
    labels, pack = request.labels, BytesIO()
    with terminal_progress() as progress:
        paper = make_workpaper(
            request.sources,
            request.settings,
            cases=request.cases,
            filters=request.filters,
            rules=load_rules(rules) if rules else None,
            method=method or DEFAULT_METHOD,
            seed=seed,
            fit_on=load_filters(fit_on) if fit_on else (),
            model=model,
            label_file=labels.label_file,
            labelling=Labelling(
                column=labels.file_column,
                by_verdicts=labels.label_verdicts,
                value=labels.label_value,
                blank_is_no=labels.blank_is_no,
            ),
            case=only_case,
            top=top,
            title=title,
            prepared_by=prepared_by,
            progress=progress,
        )
        progress(0.95, "Writing the workpaper")
        paper.save(pack)
    announce(paper.work.whole, paper.work.report)
    with output_file(output) as file:
        file.write(pack.getbuffer())
    if paper.label_file and labels.label_verdicts:  # the verdicts will change, and these must not
        with output_file(kept := output.with_suffix(".labels.parquet")) as file:
            file.write(paper.label_file)
        notice(f"Wrote the labels of all cases to {kept}. Keep it apart from the pack.")
    for text in (*paper.notices, paper.work.review.notice):
        notice(text)
    notice(f"Wrote the workpaper: {paper.contents_in_words()}.")
    if paper.unfinished:
        notice(f"Still open: {listed(paper.unfinished)}.")
    notice(f"SHA-256 of the zip, to file apart from it: {sha256(pack.getbuffer()).hexdigest()}")


# Not `reads_log`: the workspace's settings may be the only ones that can read this file.
command = with_shared_options(_report, skipped=1, call=_report, log_is_needed=True)
