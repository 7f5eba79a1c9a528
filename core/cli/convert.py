"""`casetrail convert`."""

from pathlib import Path
from typing import Annotated

import typer

from ..log import EventLog
from ..reading.report import ImportReport
from ..writing.csv_file import write_csv
from ..writing.log_file import write_log_to
from .options import reads_log
from .output import notice, output_file


@reads_log
def command(
    log: EventLog,
    report: ImportReport,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help=".csv, .parquet or .xes, also with .gz after it."),
    ] = None,
    set_aside: Annotated[
        Path | None, typer.Option(help="Also write the rows that were set aside, as CSV.")
    ] = None,
) -> None:
    with output_file(output) as file:
        notice(write_log_to(log, file, output.name if output and output.suffix else "log.csv"))
    if set_aside:
        with output_file(set_aside) as file:
            notice(write_csv(report.set_aside, file))
