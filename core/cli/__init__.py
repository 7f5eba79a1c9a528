"""The `casetrail` command."""

import sys
from importlib import import_module
from pathlib import Path

import typer

from ..errors import InputError, not_found
from .output import notice

# Each is a module here with a function `command`. Only the one that runs is imported.
COMMANDS = {
    "dashboard": "Open the dashboard. `casetrail [LOG]` does the same.",
    "summary": "Count a log's cases, events and variants, and account for its rows.",
    "convert": "Write a log as CSV, Parquet or XES.",
    "map": "Draw the process map, or write its edges.",
    "variants": "List the variants, the rarest first, and say how each differs.",
    "conform": "Check each case against a BPMN or PNML model.",
    "discover": "Write the model that the log follows as BPMN.",
    "score": "Rank the cases, the most unusual first.",
    "serve": "Score one case at a time over HTTP, with a saved model.",
    "train": "Learn from labels, and test the models on the latest period.",
    "segment": "Group similar cases, and see in which groups the findings are.",
    "review": "Replay the review queue, which learns, with answers from a file.",
    "check": "List the cases that rules hit, with the evidence.",
    "plant": "Plant known schemes in a copy of a log, and see which reach the top of the list.",
    "benford": "Test the amounts' leading digits against Benford's law.",
    "sample": "Draw a monetary-unit or attribute sample, and evaluate its errors.",
    "verdicts": "Write the key items, or the log with its verdicts, as CSV, Excel or XES.",
    "report": "Write the workpaper: a report, a workbook and a manifest in one zip.",
    "verify": "Recompute a workpaper from its source, and name what differs.",
    "export-workspace": "Write the whole workspace as one file.",
    "import-workspace": "Add an exported workspace to this one.",
}


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if not arguments or arguments[0] not in (*COMMANDS, "--help", "-h", "--version"):
            if arguments and arguments[0].isalpha() and not Path(arguments[0]).exists():
                raise not_found("command or file", arguments[0], COMMANDS)
            arguments = ["dashboard", *arguments]
        _application(arguments[0])(arguments, prog_name="casetrail")
    except InputError as error:
        notice(f"Error: {error}")
        sys.exit(2)


def _application(wanted: str) -> typer.Typer:
    application = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,  # those print local variables, which hold users' data
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    application.callback()(_options)
    for name, summary in COMMANDS.items():
        command = (
            import_module(f".{name.replace('-', '_')}", __name__).command
            if name == wanted
            else lambda: None
        )
        application.command(name, help=summary, short_help=summary)(command)
    return application


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"casetrail {version('casetrail')}")
        raise typer.Exit


def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Shows which cases in an event log deserve a person's time, and why."""
