"""A table and its settings become a log, with an account of every row."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ..arrays import Mask
from ..errors import InputError
from ..formatting import quoted
from ..log import EventLog
from ..naming import unused_name
from ..roles import Roles
from . import ledger
from .accounts import guess_system_accounts
from .assemble import assemble
from .attributes import clocks_in_disguise, read_attributes
from .case_ids import case_ids, refuse_repeats
from .doubts import doubts, refuse_rounded_ids
from .event_amounts import read_amounts, sums_set_aside
from .event_times import clock_in_words, read_times, spelling_in_words, time_cells
from .headings import suggests
from .lifecycle import fold, instance_column
from .report import ImportReport, loss_notices
from .settings import ReadSettings
from .spellings import lookalike_notice, merge_lookalikes
from .table import Table, as_names, as_text
from .wide import filled_steps, one_row_an_event

ONLY_STEP = "Record"  # the activity where each row is a case
SAMPLE_ROWS = 20


def interpret(
    table: Table, asked: ReadSettings, settled: ReadSettings
) -> tuple[EventLog, ImportReport]:
    """`settled` names a column, or none, for every role."""
    table = _with_faults(ledger.mark_totals(table), settled)
    is_usable = table.origin["fault"].is_null()
    if not is_usable.any():
        reason = f" The first: {table.origin['fault'][0].lower()}." if len(is_usable) else ""
        raise InputError(
            f"The file has a header, but no usable rows under it.{reason} "
            "Check the export and the column roles."
        )
    reading = _Reading(table if is_usable.all() else table.keep(is_usable), settled)
    log = reading.log()
    refuse_rounded_ids(log)
    if len(reading.lost_rows):
        rows = pl.repeat(False, len(is_usable), eager=True)
        rows = rows.scatter(is_usable.arg_true().gather(reading.lost_rows), True)
        table = table.with_fault(rows, "Its case has no completed step")
    settled = replace(settled, sheet=table.sheet)
    settled = replace(settled, **reading.settled, system_accounts=log.roles.system_accounts)
    set_aside, unreadable = ledger.set_aside_rows(table), ledger.all_unreadable(reading.unreadable)
    if settled.amount:
        aside = sums_set_aside(table.keep(table.origin["fault"].is_not_null()), settled)
        reading.sums["set aside"] = aside
        reading.sums["read"] = ledger.added_sums(
            reading.sums["read"], sums_set_aside(table.keep(~is_usable), settled)
        )
    idle = pl.Series(table.cases_without_events, dtype=pl.String).unique(maintain_order=True)
    without_events = tuple(idle.filter(~idle.is_in(log.case_ids.implode()))) if len(idle) else ()
    losses = loss_notices(set_aside, unreadable, without_events)
    return log, ImportReport(
        files=table.files,
        rows_read=table.cells.height,
        rows_used=reading.rows_used,
        rows_folded=reading.rows_folded,
        set_aside=set_aside,
        unreadable=unreadable,
        amount_sums=reading.sums,
        cases_without_events=without_events,
        asked=asked,
        settled=settled,
        conventions=reading.conventions,
        sample=pl.DataFrame([as_text(cells) for cells in table.cells.head(SAMPLE_ROWS)]),
        notices=(*losses, *table.notices, *reading.notices, *doubts(log, table, asked, settled)),
    )


def interpret_strictly(table: Table, settled: ReadSettings) -> EventLog:
    """Without a report, so what `interpret` would set aside or leave empty is refused."""
    table = _with_faults(table, settled)
    if table.origin["fault"].count():
        faulty = table.origin.drop_nulls("fault").row(0, named=True)
        raise InputError(f"Event {faulty['source_row']:,}: {faulty['fault'].lower()}.")
    reading = _Reading(table, settled)
    try:
        log = reading.log()
    except ledger.UnreadableColumnError as error:  # whose advice is for a file
        raise InputError(
            f"{quoted(error.example)} in {quoted(error.column)} cannot be read."
        ) from error
    refuse_rounded_ids(log)
    for cells in reading.unreadable:
        for _, row, column, value in cells.iter_rows():
            raise InputError(f"Event {row:,}: {quoted(value)} in {quoted(column)} cannot be read.")
    return log


def _with_faults(table: Table, settings: ReadSettings) -> Table:
    for column in settings.case or ():
        table = table.with_fault(table.cells[column].is_null(), "No case id")
    if settings.activity:
        table = table.with_fault(table.cells[settings.activity].is_null(), "No activity")
    if settings.steps:
        any_step = pl.select(pl.any_horizontal(filled_steps(table.cells, settings.steps)))
        table = table.with_fault(~any_step.to_series(), "A case with no events")
    return table


class _Reading:
    """Reads the usable rows, and notes on the way what the report will need."""

    def __init__(self, table: Table, settings: ReadSettings) -> None:
        self.table, self.settings = table, settings
        self.rows_used, self.rows_folded = table.cells.height, 0
        self.lost_rows = np.array([], dtype=np.int64)
        self.sums: dict[str, dict[str, float]] = {}
        self.unreadable: list[pl.DataFrame] = []
        self.notices: list[str] = []
        self.conventions: dict[str, str] = {}
        self.settled: dict[str, Any] = {}

    def log(self) -> EventLog:
        if self.settings.amount:
            self._read_amounts()
        if self.settings.steps:
            self.table, self.settings = one_row_an_event(self.table, self.settings)
        rows = self.table.origin.drop("fault").with_columns(**self._names(), **self._times())
        if self.settings.amount:
            rows = rows.with_columns(amount=self.table.cells[self.settings.amount])
        attributes, dates = self._attributes()
        if "time" in rows.columns:
            dates += clocks_in_disguise(attributes, rows["time"])
        log = assemble(rows, attributes, self._roles(attributes.columns, dates))
        if log.roles.transition and self.settings.lifecycle in ("fold", "complete"):
            log = self._folded(log, log.roles.transition)
        self.notices += filter(None, [lookalike_notice(log)])
        given = self.settings.system_accounts
        accounts = guess_system_accounts(log) if given is None else given
        ignored = (*log.roles.ignored, *filter(None, [instance_column(log)]))
        return replace(log, roles=replace(log.roles, system_accounts=accounts, ignored=ignored))

    def _read_amounts(self) -> None:
        amounts = read_amounts(self.table, self.settings)
        parsed = [amounts.values.alias(self.settings.amount or "")]
        if amounts.currencies is not None and not self.settings.currency:
            name = unused_name("currency", self.table.cells.columns)
            parsed.append(amounts.currencies.alias(name))
            self.settings = replace(self.settings, currency=name)
        self.table = replace(self.table, cells=self.table.cells.with_columns(parsed))
        self.unreadable.append(amounts.unreadable)
        total = ledger.sums_by_currency(amounts.values, amounts.currencies)
        self.sums = {"read": total, "used": total, "folded": {}}
        self.settled["decimal"] = amounts.decimal
        marks = {".": "point", ",": "comma", None: "none needed"}
        self.conventions["Decimal mark"] = marks[amounts.decimal]

    def _names(self) -> dict[str, pl.Series | pl.Expr]:
        cells, settings = self.table.cells, self.settings
        case = settings.case or ()
        ids = as_names(cells[case[0]]) if len(case) == 1 else case_ids(cells, case)
        if settings.rows_are_cases and settings.case:
            refuse_repeats(ids, "The table", "Choose an id that is unique, or none.")
        names: dict[str, pl.Series | pl.Expr] = {"case": ids, "activity": pl.lit(ONLY_STEP)}
        if settings.activity:
            activity = as_names(cells[settings.activity])
            if settings.merge_activities:
                activity = merge_lookalikes(as_text(activity))
            if settings.transition and settings.lifecycle == "named":
                ending = ("+" + as_text(cells[settings.transition])).fill_null("")
                activity = as_text(activity) + ending
            names["activity"] = activity
        if settings.resource:
            names["resource"] = as_names(cells[settings.resource])
        return names

    def _times(self) -> dict[str, pl.Series]:
        wanted = {"time": self.settings.timestamp, "start": self.settings.start}
        cells = {name: time_cells(self.table.cells, by) for name, by in wanted.items() if by}
        if not cells:
            return {}
        parsed, notices = read_times(list(cells.values()), self.settings)
        self.notices += notices
        columns: dict[str, pl.Series] = {}
        for (name, written), moments in zip(cells.items(), parsed, strict=True):
            columns |= {name: moments.time, f"{name}_offset": moments.offset}
            remedy = "Give their format (--date-format), or choose another column (--timestamp)."
            self.unreadable.append(
                ledger.unreadable_cells(
                    self.table, written, moments.unreadable, meant_as="times", remedy=remedy
                )
            )
        if "start" in cells:
            columns["unfinished"] = cells["time"].is_null() & cells["start"].is_not_null()
        self.settled["date_format"] = self.settings.date_format or parsed[0].order
        self.conventions["Date format"] = spelling_in_words(parsed[0])
        self.conventions["Time zone"] = clock_in_words(parsed[0], self.settings)
        return columns

    def _attributes(self) -> tuple[pl.DataFrame, list[str]]:
        settings, case = self.settings, self.settings.case or ()
        used = {settings.activity, settings.resource, settings.amount}
        used |= {*(settings.timestamp or ()), *(settings.start or ()), *case[: len(case) == 1]}
        used |= {settings.transition} if settings.lifecycle == "named" else set()
        names = {settings.transition, settings.currency, settings.label, *(settings.entities or ())}
        wanted = (names | set(settings.outcomes or ())) - {settings.transition}
        return read_attributes(
            self.table,
            [name for name in self.table.cells.columns if name not in used or name in wanted],
            keep_as_text={*filter(None, names), *case},
            decimal=self.settled.get("decimal") or settings.decimal,
            date_order=self.settled.get("date_format"),
        )

    def _roles(self, attributes: list[str], dates: list[str]) -> Roles:
        settings = self.settings
        chosen = {settings.label, *(settings.entities or ())}
        bookkeeping = [n for n in attributes if suggests("bookkeeping", n) and n not in chosen]
        return Roles(
            case=settings.case or (),
            activity=settings.activity or None,
            timestamp=" + ".join(settings.timestamp or ()) or None,
            start=" + ".join(settings.start or ()) or None,
            resource=settings.resource or None,
            amount=settings.amount or None,
            transition=settings.transition if settings.transition in attributes else None,
            currency=settings.currency or None,
            label=settings.label or None,
            outcomes=settings.outcomes or (),
            entities=settings.entities or (),
            dates=tuple(dates),
            ignored=tuple(bookkeeping),
            case_amount=settings.case_amount,
        )

    def _folded(self, log: EventLog, transition: str) -> EventLog:
        folded = fold(log, transition, completions_only=self.settings.lifecycle == "complete")
        if not folded.keep.any():
            raise InputError("No row is a completion. Choose another --lifecycle, such as all.")
        dropped = ~folded.keep & ~folded.lost
        self.rows_used, self.rows_folded = int(folded.keep.sum()), int(dropped.sum())
        self.notices += folded.notices
        place = ["source_file", "source_row"]
        lost = self.table.origin.with_row_index().join(
            log.events.filter(folded.lost), on=place, how="semi"
        )
        self.lost_rows = lost["index"].to_numpy()
        if self.settings.amount:
            self.sums |= {"used": _sums(log, folded.keep), "folded": _sums(log, dropped)}
        return folded.log.keep_events(folded.keep)


def _sums(log: EventLog, rows: Mask) -> dict[str, float]:
    currencies = log.attributes[log.roles.currency].filter(rows) if log.roles.currency else None
    return ledger.sums_by_currency(log.events["amount"].filter(rows), currencies)
