"""`casetrail verdicts`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..formatting import counted, listed, quoted
from ..log import EventLog
from ..reading.report import ImportReport
from ..reading.settings import ReadSettings
from ..scoring.methods import DEFAULT_METHOD, METHODS
from ..scoring.ranking import DEFAULT_SEED, rank_cases
from ..workspace.review import Review
from ..workspace.review_files import Content, check_format, write_results
from ..workspace.store import Workspace
from ..workspace.verdicts import Verdicts
from .options import Request, reads_log, terminal_progress
from .output import notice, output_file


@reads_log
def command(
    log: EventLog,
    report: ImportReport,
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
        labelled = request.labels.apply(stored.log, request.sources, stored.report)
        log, verdicts = labelled.where(*request.filters), Verdicts(workspace, stored)
        notice(
            f"Used the log as it was last read in the workspace: {stored.report.roles_in_words()}."
        )
    else:
        verdicts = Verdicts.of_files(workspace, request.sources, log, report)
    with terminal_progress() as progress:
        review = Review(rank_cases(log, method=method, seed=seed, progress=progress), verdicts)
    with output_file(output) as file:
        notice(write_results(review, content, file, name))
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
