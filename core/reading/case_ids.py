"""The case id of each row, and the table of cases that joins on it."""

from dataclasses import replace

import polars as pl

from ..errors import InputError
from ..formatting import counted, listed, quoted
from ..naming import unused_name
from .headings import candidates
from .settings import ReadSettings
from .table import Table, as_text


def case_ids(cells: pl.DataFrame, columns: tuple[str, ...]) -> pl.Series:
    """Parts of a composite id are joined by `|`. With no columns, rows are counted from 1."""
    if not columns:
        return pl.int_range(1, cells.height + 1, eager=True).cast(pl.String)
    parts = [as_text(cells[name]) for name in columns]
    if len(parts) == 1:
        return parts[0]
    escaped = [part.str.replace_all(r"[|\\]", r"\$0") for part in parts]
    return pl.select(pl.concat_str(escaped, separator="|")).to_series()


def refuse_repeats(ids: pl.Series, what: str, remedy: str) -> None:
    if (repeated := ids.filter(ids.is_duplicated())).len():
        raise InputError(f"{what} has several rows for the case {quoted(repeated[0])}. {remedy}")


def join_cases(table: Table, cases: Table, settings: ReadSettings) -> Table:
    """Each row of `table` with the other columns of its case's row in `cases`."""
    key = _key(cases, settings)
    details = cases.cells.filter(cases.origin["fault"].is_null()).unique(maintain_order=True)
    details = details.filter(case_ids(details, key).is_not_null())
    known, wanted = case_ids(details, key), case_ids(table.cells, settings.case or ())
    refuse_repeats(known, "The case table", "Keep one row a case.")
    position = wanted.cast(pl.Enum(known), strict=False).to_physical()
    if not position.count():
        raise InputError(
            f"No id in the case table's column {listed(map(quoted, key))} matches a case of the "
            "log. Name the right column with --case-key."
        )
    columns, points = table.cells.to_dict(), set(table.point_columns)
    for values in details.drop(key):
        name = f"case:{values.name}" if values.name in columns else values.name
        name = unused_name(name, columns)
        columns[name] = values.gather(position)
        points |= {name} if values.name in cases.point_columns else set()
    notices = list(cases.notices)
    if unmatched := wanted.filter(position.is_null()).drop_nulls().n_unique():
        notices.append(f"The case table has no row for {counted(unmatched, 'case')} of the log.")
    if unusable := cases.cells.height - details.height:
        notices.append(
            f"The case table has {counted(unusable, 'row')} that repeat another, have no id or "
            "do not fit the header. They were left out."
        )
    idle = known.filter(~known.is_in(wanted.unique().implode()))
    return replace(
        table.noting(*notices),
        cells=pl.DataFrame(columns),
        point_columns=frozenset(points),
        cases_without_events=(*table.cases_without_events, *idle),
    )


def _key(cases: Table, settings: ReadSettings) -> tuple[str, ...]:
    if settings.case_key:
        return (cases.column(settings.case_key),)
    own = settings.case or ()
    headings = {name.casefold() for name in cases.cells.columns}
    if own and all(name.casefold() in headings for name in own):
        return tuple(map(cases.column, own))
    named = candidates("case", cases.cells.columns) or candidates("id", cases.cells.columns)
    if len(own) != 1 or not named:
        raise InputError(
            "The case table has no column that looks like the log's case id. "
            "Give it the same heading, or name it with --case-key."
        )
    return (named[0],)
