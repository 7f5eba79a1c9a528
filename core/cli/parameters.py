"""The argument and options that every command that reads a log shares, as Typer takes them."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from .database import DatabaseOptions

_ONE, _MANY = str | None, list[str] | None
# A field of ReadSettings -> its option, its type, what to call its value, and its help.
SETTINGS: dict[str, tuple[str, Any, str, str]] = {
    "case": ("--case", _MANY, "COL", "The case id. Repeat for an id made of several columns."),
    "activity": ("--activity", _ONE, "COL", "The step's name."),
    "timestamp": ("--timestamp", _MANY, "COL", "When it ended. Twice: a date and a time of day."),
    "start": ("--start", _MANY, "COL", "When it began. Twice: a date and a time of day."),
    "resource": ("--resource", _ONE, "COL", "Who performed it."),
    "amount": ("--amount", _ONE, "COL", 'The amount. "" says there is none, as for any role.'),
    "currency": ("--currency", _ONE, "COL", "The amount's currency."),
    "transition": ("--transition", _ONE, "COL", "The lifecycle transition, such as start."),
    "label": ("--label", _ONE, "COL", "Says which cases are known frauds."),
    "outcomes": ("--outcome", _MANY, "COL", "Known only afterwards, so never scored. May repeat."),
    "entities": ("--entity", _MANY, "COL", "A customer, vendor or device. May repeat."),
    "ignore": ("--ignore", _MANY, "COL", "Leave this column out. May repeat."),
    "system_accounts": ("--system-account", _MANY, "NAME", "A performer that is no person."),
    "rows_are_cases": ("--rows-are-cases", bool, "", "Each row is a case, with no activities."),
    "steps": ("--step", _MANY, "COL", "A step's date, in a table with one row a case. Repeat."),
    "case_key": ("--case-key", _ONE, "COL", "The case table's id column."),
    "sheet": ("--sheet", _ONE, "NAME", "The workbook's sheet."),
    "case_sheet": ("--case-sheet", _ONE, "NAME", "The sheet of the case table."),
    "object_type": ("--object-type", _ONE, "NAME", "The OCEL object type that is the case."),
    "encoding": ("--encoding", _ONE, "NAME", "The text encoding, such as cp1250."),
    "date_format": ("--date-format", _ONE, "FORMAT", "dmy, mdy, ymd or a pattern like %d/%m/%Y."),
    "decimal": ("--decimal", _ONE, ".|,", "The decimal mark."),
    "timezone": ("--timezone", _ONE, "ZONE", "The local clock of an export in UTC: Europe/Paris."),
    "case_amount": ("--case-amount", _ONE, "first|last|max|sum", "Where a case has several."),
    "lifecycle": ("--lifecycle", _ONE, "fold|all|complete|named", "The default is fold."),
    "merge_activities": ("--merge-activities", bool, "", "Ignore letter case and spaces in names."),
}
FILES = {
    "cases": "A table with one row a case, to join.",
    "mapping": "Settings saved from the Load page. Options override them.",
    "filters": "A TOML file of filters. Only what they leave is used.",
}
# The same for a field of LabelOptions.
LABELS: dict[str, tuple[str, Any, str, str]] = {
    "label_file": ("--labels", Path | None, "FILE", "A table of case ids and their labels."),
    "label_verdicts": ("--label-by-verdicts", bool, "", "Use the review's verdicts as labels."),
    "label_value": ("--label-value", _ONE, "VALUE", "The label that means fraud. Others mean no."),
    "blank_is_no": ("--blank-is-no", bool, "", "Count a case with no label as no fraud."),
}


def shared_parameters(log_is_needed: bool) -> Iterator[inspect.Parameter]:
    def parameter(name: str, kind: Any, info: Any, default: Any = None) -> inspect.Parameter:
        return inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info]
        )

    log = typer.Argument(
        metavar="LOG", help="The log. Several files, or a folder of Parquet files, are read as one."
    )
    yield parameter("log", list[Path] | None, log)
    for option in inspect.signature(DatabaseOptions).parameters.values():
        yield option.replace(kind=inspect.Parameter.KEYWORD_ONLY)
    for name, (flag, kind, value, text) in (SETTINGS | (LABELS if log_is_needed else {})).items():
        info = typer.Option(flag, metavar=value or None, help=text)
        yield parameter(name, kind, info, False if kind is bool else None)
    for name, text in FILES.items():
        yield parameter(name, Path | None, typer.Option(f"--{name}", metavar="FILE", help=text))
