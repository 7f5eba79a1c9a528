"""`casetrail benford`."""

from typing import Annotated

import typer

from ..audit.analytics.benford import benford_test
from ..formatting import listed
from ..log import EventLog
from .options import reads_log_or_table
from .output import notice, say, say_json


@reads_log_or_table
def command(
    log: EventLog,
    digits: Annotated[int, typer.Option(metavar="1|2", help="The first digit, or two.")] = 1,
    min_amount: Annotated[
        float, typer.Option(metavar="X", help="Leave out amounts under this.")
    ] = 0.0,
    in_currency: Annotated[
        str | None, typer.Option(metavar="CODE", help="Test only this currency.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON.")] = False,
) -> None:
    result = benford_test(log, digits=digits, min_amount=min_amount, currency=in_currency)
    if result.left_out:
        notice(f"Left out: {listed(f'{n:,} {why}' for why, n in result.left_out.items())}.")
    for caution in result.cautions:
        notice(caution)
    if as_json:
        say_json(result.to_dict())
        return
    say(f"Amounts     {result.n:,}")
    say(f"MAD         {result.mad:.5f} (chance alone gives about {result.chance_mad:.5f})")
    say(f"Conformity  {result.conformity}")
    say(f"\n{'Digits':>6}{'Cases':>12}{'Expected':>12}{'z':>8}")
    for lead, cases, expected, z in result.table["digits", "cases", "expected_cases", "z"].rows():
        say(f"{lead:>6}{cases:>12,}{expected:>12,.1f}{z:>8.1f}")
