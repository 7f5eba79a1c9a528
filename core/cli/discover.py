"""`casetrail discover`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..log import EventLog
from ..mining.conformance.discovery import TIME_LIMIT, discover_model
from .options import reads_log, terminal_progress
from .output import notice, output_file


@reads_log
def command(
    log: EventLog,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .bpmn file. Without it, the BPMN is printed.")
    ] = None,
    noise: Annotated[
        float, Option(metavar="SHARE", help="The share of cases to leave out, the rarest first.")
    ] = 0,
    time_limit: Annotated[float, Option(metavar="SECONDS", help="When to give up.")] = TIME_LIMIT,
) -> None:
    with terminal_progress() as progress:
        model = discover_model(log, noise=noise, time_limit=time_limit, progress=progress)
    with output_file(output) as file:
        file.write(model.bpmn)
    notice(str(model))
