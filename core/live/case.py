"""One case's events, sent as JSON, read as its model's training log was read."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

import polars as pl

from ..errors import InputError
from ..formatting import counted, listed, quoted
from ..log import EventLog
from ..reading.formats.json_records import Fraction, table_of_records
from ..reading.interpret import interpret_strictly
from ..reading.settings import ReadSettings
from ..reading.table import Table, as_text
from ..reading.values.numbers import parse_numbers
from ..scoring.saving.headings import Headings
from .request import Whole, events_in

_FORMS = ("date_format", "decimal", "timezone", "lifecycle")


class CaseReader:
    def __init__(
        self,
        headings: Headings,
        options: ReadSettings,
        *,
        needed: Iterable[str],
        compared: Iterable[str],
    ) -> None:
        """Of `options`, only the forms count. Dates are read in the `compared` columns alone."""
        self._headings, roles, self._types = headings, headings.roles, headings.types
        folded = {name.casefold().removeprefix("case:") for name in compared}
        dates = {name for name in roles.dates if name.casefold() in folded}
        self._settings = ReadSettings(
            case=roles.case,
            activity=roles.activity or "",
            timestamp=_parts(roles.timestamp),
            start=_parts(roles.start),
            resource=roles.resource or "",
            amount=roles.amount or "",
            currency=roles.currency or "",
            transition=roles.transition or "",
            rows_are_cases=not roles.activity,
            # The reader guesses no type for an entity. The model's types and roles follow.
            entities=tuple(name for name in self._types if name not in dates),
            **{name: getattr(options, name) for name in _FORMS},
        )
        own = {"case_id": "+".join(roles.case), "activity": roles.activity, "amount": roles.amount}
        own |= {"timestamp": roles.timestamp, "resource": roles.resource}
        self._needed = list(dict.fromkeys([*_role_columns(self._settings), *needed]))
        self._known = {usual: heading for usual, heading in own.items() if heading}
        self._known |= {name.casefold(): name for name in (*self._needed, *self._types)}

    def read(self, text: str) -> tuple[EventLog, list[str]]:
        """The case, and the fields that its model does not know."""
        events = events_in(text)
        self._check_spellings(events)
        table, unknown = self._under_known_headings(table_of_records(enumerate(events, start=1)))
        settings = self._settings
        if settings.transition not in table.cells.columns:
            settings = replace(settings, transition="")
        if settings.amount in table.point_columns:  # JSON numbers, whatever --decimal says of text
            settings = replace(settings, decimal=".")
        log = interpret_strictly(table, settings)
        if log.n_cases > 1:
            raise InputError(
                f"The events are of {counted(log.n_cases, 'case')}. Send one at a time."
            )
        roles = replace(self._headings.roles, system_accounts=log.roles.system_accounts)
        attributes = pl.DataFrame([self._typed(values, table) for values in log.attributes])
        return self._headings.applied_to(replace(log, roles=roles, attributes=attributes)), unknown

    def _check_spellings(self, events: list[dict[str, Any]]) -> None:
        """The number 1 would pass for a value that the model, which knows 001, has never seen."""
        for name, value in chain.from_iterable(event.items() for event in events):
            example = self._headings.spelled.get(self._known.get(name.casefold(), ""))
            if example and isinstance(value, Whole | Fraction | bool):
                raise InputError(
                    f"Send {quoted(name)} as text, spelled as in the model's log, which has "
                    f"values such as {quoted(example)}."
                )

    def _under_known_headings(self, table: Table) -> tuple[Table, list[str]]:
        columns: dict[str, pl.Series] = {}
        unknown = []
        for values in table.cells:
            name = self._known.get(values.name.casefold())
            if name is None:
                unknown.append(values.name)
            elif columns.setdefault(name, values) is not values:
                raise InputError(f"Two fields stand for {quoted(name)}. Send one of them.")
        if missing := [name for name in self._needed if name not in columns]:
            raise InputError(
                f"The events lack {listed(map(quoted, missing), most=12)}. Send each field of the "
                "model's log, with null where it is empty."
            )
        points = frozenset(name for name in columns if columns[name].name in table.point_columns)
        return replace(table, cells=pl.DataFrame(columns), point_columns=points), unknown

    def _typed(self, values: pl.Series, table: Table) -> pl.Series:
        kind = self._types.get(values.name, pl.String())
        if kind == pl.String:
            return as_text(values)
        is_json_number = values.name in table.point_columns
        read = parse_numbers(values, "." if is_json_number else self._settings.decimal)
        if read.unreadable.any():
            raise InputError(f"{quoted(values.name)} takes numbers, as in the model's log.")
        numbers = read.values.alias(values.name)
        return numbers.cast(kind) if (numbers == numbers.floor()).all() else numbers


def _parts(heading: str | None) -> tuple[str, ...]:
    return tuple(heading.split(" + ")) if heading else ()


def _role_columns(settings: ReadSettings) -> list[str]:
    single = (settings.activity, settings.resource, settings.amount, settings.currency)
    several = (*(settings.case or ()), *(settings.timestamp or ()), *(settings.start or ()))
    return [*several, *filter(None, single)]
