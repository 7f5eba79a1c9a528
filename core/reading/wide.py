"""A table with one row a case and one date column a step, as one row an event."""

import re
from dataclasses import replace

import polars as pl

from ..naming import unused_name
from .headings import words
from .settings import ReadSettings
from .table import Table, as_text
from .values.numbers import NO_VALUE

_WHEN = {"date", "time", "timestamp", "datetime", "at", "on", "datum"}
_WHO = {"by", "user", "resource", "performer"}


def filled_steps(cells: pl.DataFrame, steps: tuple[str, ...]) -> list[pl.Series]:
    """For each step, the rows in which it took place."""
    texts = (as_text(cells[step]).str.to_lowercase() for step in steps)
    return [~text.is_in(NO_VALUE).fill_null(True) for text in texts]


def one_row_an_event(table: Table, settings: ReadSettings) -> tuple[Table, ReadSettings]:
    """The long table, and the settings that name its new columns."""
    steps, cells = settings.steps or (), table.cells
    performers = {step: _performer_column(step, cells.columns) for step in steps}
    shared = cells.drop(*steps, *set(filter(None, performers.values())) - {settings.resource})
    activity, time, resource = (
        unused_name(name, cells.columns) for name in ("Step", "Date of step", "Performer of step")
    )
    nobody = pl.repeat(None, cells.height, dtype=pl.String, eager=True)
    parts, origins = [], []
    for step, took_place in zip(steps, filled_steps(cells, steps), strict=True):
        who = performers[step] or settings.resource
        own: dict[str, pl.Series | pl.Expr] = {
            activity: pl.lit(step),
            time: as_text(cells[step]),
            resource: as_text(cells[who]) if who else nobody,
        }
        parts.append(shared.with_columns(**own).filter(took_place))
        origins.append(table.origin.filter(took_place))
    return (
        replace(table, cells=pl.concat(parts), origin=pl.concat(origins)),
        replace(settings, activity=activity, timestamp=(time,), resource=resource),
    )


def _performer_column(step: str, headings: list[str]) -> str | None:
    """`Approved by` for `Approved on` or `Approval date`."""

    def stem(heading: str, without: set[str]) -> list[str]:
        kept = (word for word in words(heading).split() if word not in without)
        return [re.sub(r"(ed|al|ion|ment|e)$", "", word) for word in kept]

    for heading in headings:
        if _WHO & set(words(heading).split()) and stem(heading, _WHO) == stem(step, _WHEN):
            return heading
    return None
