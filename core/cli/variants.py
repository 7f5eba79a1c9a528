"""`casetrail variants`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..formatting import counted
from ..log import EventLog
from ..mining.variant_analysis import DEFAULT_COMMON_SHARE, VariantAnalysis, explain_variants
from ..writing.csv_file import write_csv
from .options import reads_log
from .output import notice, output_file, say, say_json

_LINES = 20


@reads_log
def command(
    log: EventLog,
    as_json: Annotated[bool, Option("--json", help="Write both lists as JSON.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A CSV file with every variant.")
    ] = None,
    deviations: Annotated[
        bool, Option("--deviations", help="List the shared deviations instead of the variants.")
    ] = False,
    common_share: Annotated[
        float, Option(min=0, max=1, help="The share of cases that makes a variant common.")
    ] = DEFAULT_COMMON_SHARE,
) -> None:
    """List the variants, the rarest first, and say how each differs from a common one."""
    analysis = explain_variants(log, common_share=common_share)
    if output:
        with output_file(output) as file:
            table = analysis.deviation_table() if deviations else analysis.flat_table()
            notice(write_csv(table, file))
    if as_json:
        variants, groups = analysis.table().to_dicts(), analysis.deviation_table().to_dicts()
        say_json({"variants": variants, "deviations": groups})
    elif not output:
        (_print_deviations if deviations else _print_variants)(analysis)


def _print_variants(analysis: VariantAnalysis) -> None:
    say(f"{'Variant':>8} {'Cases':>9} {'Against':>8}  Difference")
    table = analysis.table(analysis.rare_first[:_LINES])
    for number, cases, reference, words in table[
        "variant", "cases", "reference", "difference"
    ].rows():
        say(f"{number:>8} {cases:>9,} {reference or '':>8}  {words}")
    _note_the_rest(len(analysis), "more variant")


def _print_deviations(analysis: VariantAnalysis) -> None:
    say(f"{'Cases':>9} {'Variants':>9}  Deviation")
    table = analysis.deviation_table()
    for cases, variants, words in table["cases", "variants", "deviation"].head(_LINES).rows():
        say(f"{cases:>9,} {variants:>9,}  {words}")
    _note_the_rest(table.height, "more deviation")


def _note_the_rest(total: int, noun: str) -> None:
    if total > _LINES:
        notice(f"And {counted(total - _LINES, noun)}. --json or -o FILE.csv lists them all.")
