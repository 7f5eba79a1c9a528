"""A review's results as CSV, Excel and XES."""

from pathlib import PurePath
from typing import IO, TYPE_CHECKING, Literal, get_args

import numpy as np
import polars as pl

from ..errors import InputError, not_found
from ..writing.csv_file import write_csv
from ..writing.event_table import event_table
from ..writing.excel_file import write_excel
from ..writing.log_file import write_log_to
from .review_tables import case_columns, case_list, history_table

if TYPE_CHECKING:
    from .review import Review

Content = Literal["key-items", "reviewed", "log", "history"]
TITLES: dict[Content, str] = {
    "key-items": "Key items",
    "reviewed": "Reviewed cases",
    "log": "Enriched log",
    "history": "History",
}


def check_format(content: Content, name: str) -> str:
    """The name's ending, if that content can be written so."""
    if content not in get_args(Content):
        raise not_found("content", content, TITLES)
    suffix = PurePath(name.lower()).suffix
    if suffix not in (".csv", ".xlsx", ".xes"):
        raise InputError("The output's name must end in .csv, .xlsx or .xes.")
    if suffix == ".xes" and content == "history":
        raise InputError("The history is a table, not a log. Write it as .csv or .xlsx.")
    return suffix


def write_results(review: "Review", content: Content, file: IO[bytes], name: str) -> str | None:
    """In XES, a list of cases is the enriched log of those cases. Returns any notice."""
    suffix = check_format(content, name)
    ranking, log = review.ranking, review.ranking.log
    listed = {
        place: case
        for place, case in review.cases.items()
        if case.is_key_item or content != "key-items"
    }
    if suffix == ".xes":
        keep = np.full(log.n_cases, content == "log")
        keep[list(listed)] = True
        if not keep.any():
            raise InputError(f"There are no {TITLES[content].lower()} yet, so no log of them.")
        added = case_columns(ranking, listed).filter(pl.Series(keep))
        return write_log_to(log.keep_cases(keep), file, name, added)
    if content == "history":
        table = history_table(review.history)
    elif content == "log":
        table = event_table(log, case_columns(ranking, listed))
    else:
        table = case_list(ranking, listed)
    return (
        write_csv(table, file) if suffix == ".csv" else write_excel({TITLES[content]: table}, file)
    )
