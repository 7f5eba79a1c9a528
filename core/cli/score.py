"""`casetrail score`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..formatting import listed
from ..log import EventLog
from ..scoring.methods import DEFAULT_METHOD, METHODS, method_named
from ..scoring.ranking import DEFAULT_SEED, rank_cases
from ..writing.csv_file import write_csv
from .options import reads_log, terminal_progress
from .output import notice, output_file


def _known_method(name: str) -> str:
    method_named(name)  # refuses the name before a long read, not after it
    return name


@reads_log
def command(
    log: EventLog,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A CSV file. Without it, the CSV is printed.")
    ] = None,
    method: Annotated[
        str, Option(callback=_known_method, help=f"{listed(METHODS, 'or')}.")
    ] = DEFAULT_METHOD,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same scores.")] = DEFAULT_SEED,
) -> None:
    """Rank the cases, the most suspect first, each with its score and reasons."""
    with terminal_progress() as progress:
        ranking = rank_cases(log, method=method, seed=seed, progress=progress)
        progress(0.95, "Writing the reasons")
        table = ranking.table()
    with output_file(output) as file:
        notice(write_csv(table, file))
    if ranking.is_flat:
        notice("Every case has the same score, so their order says nothing.")
