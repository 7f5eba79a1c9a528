"""`casetrail verdicts`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..conditions.filtering import in_scope
from ..formatting import counted, listed, quoted
from ..reading.importer import import_log
from ..reading.settings import ReadSettings
from ..scoring.methods import DEFAULT_METHOD, METHODS
from ..scoring.ranking import DEFAULT_SEED, rank_cases
from ..workspace.review import Review
from ..workspace.review_files import Content, check_format, write_results
from ..workspace.store import Workspace
from ..workspace.verdicts import Verdicts
from .options import Request, announce, terminal_progress, with_shared_options
from .output import notice, output_file


def _verdicts(
    request: Request,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help=".csv, .xlsx or .xes. Without it, CSV is printed."),
    ] = None,
    content: Annotated[
        Content, Option(help="`log` is every event, with its case's score, verdict and outcome.")
    ] = "key-items",
    method: Annotated[
        str, Option(help=f"What gives the ranks and reasons: {listed(METHODS, 'or')}.")
    ] = DEFAULT_METHOD,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same scores.")] = DEFAULT_SEED,
) -> None:
    """Write what the workspace's reviewers found in this log."""
    name = output.name if output and output.suffix else "verdicts.csv"
    check_format(content, name)
    workspace = Workspace.default()
    if request.settings == ReadSettings() and not request.cases:
        stored = workspace.open(workspace.entry_of(request.sources).id)
        whole, report, verdicts = stored.log, stored.report, Verdicts(workspace, stored)
        notice("Used the log as it was last read in the workspace.")
    else:
        with terminal_progress() as progress:
            whole, report = import_log(
                request.sources, request.settings, cases=request.cases, progress=progress
            )
        verdicts = Verdicts.of_files(workspace, request.sources, whole, report)
    announce(whole, report)
    log = in_scope(request.labels.apply(whole, request.sources, report), request.filters).log
    with terminal_progress() as progress:
        review = Review(rank_cases(log, method=method, seed=seed, progress=progress), verdicts)
    with output_file(output) as file, terminal_progress() as progress:
        progress(0.9, "Writing the file")
        remark = write_results(review, content, file, name)
    notice(remark)
    if review.history:
        found = counted(review.tally.key_items, "key item")
        notice(f"{found} in {counted(review.tally.reviewed, 'reviewed case')}.")
        notice(review.notice)
    else:
        column = listed(map(quoted, log.roles.case)) or "the row"
        notice(
            f"There are no verdicts on this log with {column} as the case id. If it was reviewed "
            "with another case column, name that with --case."
        )


# Not `reads_log`: the workspace may hold the log already read, with settings that it needs.
command = with_shared_options(_verdicts, skipped=1, call=_verdicts, log_is_needed=True)
