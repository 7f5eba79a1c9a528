"""`casetrail conform`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import InputError
from ..formatting import quoted
from ..log import EventLog
from ..mining.conformance.checking import TIME_LIMIT, check_conformance
from ..mining.conformance.model_file import read_model
from ..writing.csv_file import write_csv
from .options import reads_log, terminal_progress
from .output import inputs, notice, output_file, say_json


def _readable(model: Path) -> Path:
    read_model(model)  # refuses the file before a long read, not after it
    inputs.add(model.resolve())
    return model


@reads_log
def command(
    log: EventLog,
    model: Annotated[Path, Option(metavar="FILE", callback=_readable, help="A BPMN or PNML file.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A CSV file. Without it, the CSV is printed.")
    ] = None,
    pair: Annotated[
        list[str] | None,
        Option(metavar="TASK=ACTIVITY", help="A task that the log names otherwise. May repeat."),
    ] = None,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="Cases not reached by then are not checked.")
    ] = TIME_LIMIT,
    as_json: Annotated[
        bool, Option("--json", help="Print the counts and the deviations as JSON.")
    ] = False,
) -> None:
    paired = dict(_split(text, log) for text in pair or ())
    with terminal_progress() as progress:
        result = check_conformance(
            log, model, paired=paired, time_limit=time_limit, progress=progress
        )
    if output or not as_json:
        with output_file(output) as file:
            notice(write_csv(result.case_table(), file))
    if as_json:
        counts = {status.replace(" ", "_"): n for status, n in result.counts.items()}
        found = {
            "mean_fitness": result.mean_fitness,
            "deviations": result.findings.table.to_dicts(),
            "notices": [*result.model_notices, *result.gaps],
        }
        say_json({"cases": log.n_cases} | counts | found)
    for text in (*result.model_notices, f"Result: {result}.", *result.gaps):
        notice(text)
    if result.n_out_of_time:
        notice("--time-limit allows more seconds.")


def _split(text: str, log: EventLog) -> tuple[str, str]:
    """Either name may hold an equals sign itself."""
    splits = [(text[:n], text[n + 1 :]) for n, letter in enumerate(text) if letter == "="]
    if not splits:
        raise InputError(f"--pair takes TASK=ACTIVITY, but {quoted(text)} has no equals sign.")
    return next((split for split in splits if split[1] in log.activities), splits[0])
