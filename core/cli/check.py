"""`casetrail check`."""

from pathlib import Path
from typing import Annotated, cast

from typer import Option

from ..audit.rules.hits import find_hits
from ..audit.rules.rule import Rules, load_rules
from ..audit.rules.templates import TEMPLATES, Template
from ..errors import InputError
from ..formatting import counted, quoted
from ..log import EventLog
from ..partitioned.log import PartitionedLog
from ..partitioned.rules import merged_hits
from ..partitioned.witness import witness
from ..writing.csv_file import write_csv
from .cluster import reads_log_anywhere
from .options import Request
from .output import inputs, notice, output_file


@reads_log_anywhere
def command(
    log: EventLog | PartitionedLog,
    request: Request,
    whole: EventLog | PartitionedLog,
    rules: Annotated[Path | None, Option(metavar="FILE", help="A TOML file of rules.")] = None,
    template: Annotated[
        str | None, Option(metavar="NAME", help=f"Ready rules: {', '.join(TEMPLATES)}.")
    ] = None,
    output: Annotated[Path | None, Option("-o", "--output", help="The CSV file of hits.")] = None,
) -> None:
    if not (rules or template):
        raise InputError("Give the rules to check with --rules FILE or --template NAME.")
    chosen = _fitted(template, whole) if template else ()
    if rules:
        inputs.add(rules.resolve())
        chosen += load_rules(rules)
    if isinstance(whole, EventLog):
        table = find_hits(whole, chosen, request.filters).table()
    else:
        table = merged_hits(whole, cast(PartitionedLog, log), chosen)
    with output_file(output) as file:
        notice(write_csv(table, file))
    counts = dict(table["rule"].value_counts().rows())
    for rule in chosen:
        notice(f"{rule.name}: {counts.get(rule.name, 0):,} of {counted(log.n_cases, 'case')}.")


def _fitted(template: str, log: EventLog | PartitionedLog) -> Rules:
    fitted = Template(template).fit(log if isinstance(log, EventLog) else witness(log, ()))
    for name, why in fitted.left_out.items():
        notice(f"Not checked: {quoted(name)}. {why}")
    if not fitted.rules:
        raise InputError(
            "No rule of the template fits this log. Match its steps on the Audit page."
        )
    return fitted.rules
