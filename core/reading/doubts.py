"""Guesses and ids that a user should look at, because a wrong one would go unnoticed."""

from collections.abc import Iterator

from ..errors import InputError
from ..formatting import listed, quoted
from ..log import EventLog
from .headings import candidates, sureness
from .settings import ReadSettings
from .table import Table

_ROUNDED_ID = r"^[0-9][.,][0-9]{1,5}[eE]\+[0-9]{2}$"
_PLACEHOLDER_IDS = ["NULL", "null", "None", "#N/A", "NaN", "nan", "\\N"]


def refuse_rounded_ids(log: EventLog) -> None:
    if len(rounded := log.case_ids.filter(log.case_ids.str.contains(_ROUNDED_ID))):
        raise InputError(
            f"Case ids such as {quoted(rounded[0])} were rounded by a spreadsheet, which merges "
            "different cases. Export the log again, and do not save it from a spreadsheet."
        )


def doubts(
    log: EventLog, table: Table, asked: ReadSettings, settled: ReadSettings
) -> Iterator[str]:
    headings = table.cells.columns
    for role, title, chosen in (
        ("case", "case id", "".join(settled.case or ())),
        ("amount", "amount", settled.amount),
    ):
        if chosen and getattr(asked, role) is None:
            level = sureness(role, chosen)
            rivals = [
                h for h in candidates(role, headings) if h != chosen and sureness(role, h) == level
            ]
            if role == "case" and chosen in headings:  # a column with more blanks is no rival
                blanks = table.cells[chosen].null_count()
                rivals = [name for name in rivals if table.cells[name].null_count() <= blanks]
            if rivals and level:
                yield (
                    f"{quoted(chosen)} was taken as the {title}, but it could be "
                    f"{listed(map(quoted, rivals), 'or')}. Check that (--{role})."
                )
    unread = [name for name in candidates("timestamp", headings) if name in log.attributes.columns]
    if (
        asked.timestamp is None
        and not log.has_times
        and unread
        and sureness("clock", unread[0]) is not None
    ):
        yield (
            f"{quoted(unread[0])} holds no dates, so the log has no times and its steps keep the "
            "file's order."
        )
    for name in log.case_ids.filter(log.case_ids.is_in(_PLACEHOLDER_IDS)):
        yield f"The rows with the case id {quoted(name)} are one case. Check that they are."
