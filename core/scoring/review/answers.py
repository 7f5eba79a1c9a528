"""A file of known answers, to replay a review with."""

from pathlib import Path

import polars as pl

from ...errors import InputError
from ...formatting import quoted
from ...reading.formats.detect import read_table
from ...reading.settings import ReadSettings
from ...reading.sources import Source, check_file
from ...reading.table import as_text


def read_answers(path: Path) -> dict[str, bool]:
    """Case id -> whether it is a finding, which any `kind` but `normal` is. Blanks are left out."""
    source = Source.of(path)
    check_file(source)
    try:
        table = read_table(source, ReadSettings())
        ids, kinds = (as_text(table.cells[table.column(name)]) for name in ("case_id", "kind"))
    except InputError as error:
        raise InputError(f"{path} must be a table of case_id and kind. {error}") from error
    kind = pl.col("kind").str.strip_chars().str.to_lowercase()
    answers = (
        pl.DataFrame({"case_id": ids.str.strip_chars(), "kind": kinds})
        .filter(pl.col("case_id").is_not_null(), kind != "")
        .select("case_id", is_finding=kind != "normal")
        .unique(maintain_order=True)
    )
    torn = answers["case_id"].filter(answers["case_id"].is_duplicated())
    if len(torn):
        raise InputError(
            f"{path} calls case {quoted(torn[0])} both normal and a finding. Keep one of its rows."
        )
    return dict(answers.iter_rows())
