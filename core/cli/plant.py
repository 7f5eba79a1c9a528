"""`casetrail plant`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..formatting import listed, percent
from ..log import EventLog
from ..scoring.methods import DEFAULT_METHOD, METHODS, method_named
from ..scoring.planting.results import CAVEAT, Planting
from ..scoring.planting.schemes import SCHEMES
from ..scoring.planting.trial import plant_schemes
from ..scoring.ranking import DEFAULT_SEED
from ..writing.csv_file import write_csv
from .options import reads_log, terminal_progress
from .output import notice, output_file, say, say_json


@reads_log
def command(
    log: EventLog,
    method: Annotated[
        str,
        Option(callback=lambda name: method_named(name) and name, help=f"{listed(METHODS, 'or')}."),
    ] = DEFAULT_METHOD,
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="The cases you can review. Without it, 5%.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="The same seed plants the same.")] = DEFAULT_SEED,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A CSV file for each planted case.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    with terminal_progress() as progress:
        planting = plant_schemes(log, method=method, top=top, seed=seed, progress=progress)
    if output:
        with output_file(output) as file:
            notice(write_csv(planting.plants, file))
    if as_json:
        settings = {"method": method, "seed": seed, "cases": log.n_cases, "top": planting.top}
        found = {
            "chance": planting.chance,
            "rounds": planting.rounds,
            "schemes": planting.by_scheme().to_dicts(),
            "not_planted": planting.not_planted,
        }
        say_json(settings | found)
    else:
        _print(planting)
    notice(CAVEAT)


def _print(planting: Planting) -> None:
    say(str(planting))
    line = "{:<24}{:>8}{:>8}{:>7}{:>16}{:>14}{:>7}".format
    if planting.plants.height:
        say(line("Scheme", "Planted", "Caught", "Share", "95% interval", "There before", "Named"))
    for row in planting.by_scheme().iter_rows(named=True):
        shares = percent(row["share"]), f"{percent(row['low'])} to {percent(row['high'])}"
        counts = row["planted"], row["caught"]
        say(line(row["title"], *counts, *shares, row["there_before"], row["named"]))
    for scheme, why in planting.not_planted.items():
        say(f"{SCHEMES[scheme].title}: not planted. {why}")
