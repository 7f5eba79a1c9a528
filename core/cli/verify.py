"""`casetrail verify`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..reading.sources import Source
from ..report.verifying import verify_workpaper
from .database import DatabaseOption, DatabaseOptions, QueryFileOption, QueryOption, TableOption
from .options import extracted, terminal_progress
from .output import notice, say, say_json


def command(
    pack: Annotated[Path, Argument(metavar="PACK.zip", help="The workpaper.")],
    log: Annotated[
        list[Path] | None, Argument(metavar="LOG", help="The files that it was made from.")
    ] = None,
    database: DatabaseOption = None,
    table: TableOption = None,
    query: QueryOption = None,
    query_file: QueryFileOption = None,
    cases: Annotated[
        Path | None, Option(metavar="FILE", help="The case table, if one was joined.")
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="The saved model, if one scored the cases.")
    ] = None,
    labels: Annotated[
        Path | None, Option(metavar="FILE", help="The label file that a one-case pack left out.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Write JSON.")] = False,
) -> None:
    """Recompute a workpaper from its source. Exits with 1, naming it, if anything differs."""
    # The query that the pack records is never run: a pack may come from anyone.
    options = DatabaseOptions(database, table, query, query_file)
    options.check(log or [], log_is_needed=True)
    source = extracted(options) or log or []
    with terminal_progress() as progress:
        result = verify_workpaper(
            pack, source, cases=cases, model=model, labels=labels, progress=progress
        )
    digest = Source.of(pack).sha256()
    if as_json:
        found = {"verified": bool(result), "differences": list(map(vars, result.differences))}
        found |= {"figures": result.figures, "reworded": result.reworded, "notes": result.notes}
        say_json(found | {"sha256": digest})
    else:
        reworded = (f"wording: {text}" for text in result.reworded)
        for text in (*reworded, *map(str, result.differences), *result.notes, result.conclusion):
            say(text)
        notice(f"SHA-256 of the zip: {digest}")
    if not result:
        raise Exit(1)
