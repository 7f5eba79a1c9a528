"""Which column plays which role: from its heading first, checked against its values."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import polars as pl

from ..errors import InputError
from ..formatting import listed, quoted
from .headings import candidates, suggests, sureness, words
from .lifecycle import STANDARD_TRANSITIONS
from .settings import LIST_SETTINGS, ReadSettings
from .table import Table, sample_of
from .values.clocks import is_time_of_day
from .values.moments import share_of_dates
from .values.numbers import share_of_numbers

_SAMPLE_ROWS = 50_000
_STRUCTURE = ("case", "activity", "timestamp", "start", "resource", "transition", "steps")
_DETAILS = ("amount", "currency", "label", "outcomes", "entities")
_WIDE_FROM_STEPS = 3  # two dates are as likely an invoice's date and its due date
# What we add to an enriched log. These are outcomes, whichever others the user names.
_OUR_RESULT = re.compile(
    r"(?:case:)*(?:case_(?:rank|score)|review_(?:verdict|label|confidence|reviewers|time|notes"
    r"|outcome|error_amount|evidence|outcome_note|outcome_by))(?: \(\d+\))*"
)


class MissingRoleError(InputError):
    """No column could be found for the case id or the activity."""

    def __init__(self, problem: str, table: Table, remedy: str) -> None:
        self.problem = problem
        columns = listed(map(quoted, table.cells.columns), most=12)
        super().__init__(f"{problem} Its columns are {columns}. {remedy}")


def guess_structure(table: Table, settings: ReadSettings) -> ReadSettings:
    """The settings, with a column or none for each role that makes rows into events."""
    columns = _Columns(table, settings, _STRUCTURE)
    columns.settle("case", columns.case)
    if not (settings.rows_are_cases or settings.steps):
        columns.settle("activity", columns.activity)
        if not columns.roles["activity"]:
            columns.settle("steps", columns.steps)
        elif not columns.roles["case"] and settings.case is None:
            columns.settle("case", columns.case_by_values, again=True)
    if not columns.roles.get("steps"):
        columns.settle("transition", columns.transition)
        columns.settle("start", columns.start)
        columns.settle("timestamp", columns.timestamp)
    columns.settle("resource", columns.resource)
    settled = columns.settings()
    if settings.activity is None and settled.activity in table.list_columns:
        raise InputError(
            f"{quoted(settled.activity)} holds a list of activities in one record, and each record "
            "is read as one event. Export one object an event, as JSON Lines or one JSON list. "
            "If the list is meant as one step's name, name the column with --activity."
        )
    return _checked(settled, table)


def guess_details(table: Table, settings: ReadSettings) -> ReadSettings:
    """The same for the roles that a case table may fill."""
    columns = _Columns(table, settings, _DETAILS)
    columns.settle("amount", columns.amount)
    columns.settle("currency", lambda: columns.first("currency") if columns.roles["amount"] else [])
    columns.settle("label", columns.label)
    columns.settle("outcomes", columns.outcomes)
    columns.settle("entities", lambda: columns.named("entity"))
    results = [name for name in columns.unreserved if _OUR_RESULT.fullmatch(name)]
    columns.roles["outcomes"] = list(dict.fromkeys([*columns.roles["outcomes"], *results]))
    return columns.settings()


def _checked(settings: ReadSettings, table: Table) -> ReadSettings:
    if settings.start and not settings.timestamp:
        settings = replace(settings, timestamp=settings.start, start=())
    for role in ("timestamp", "start"):
        if len(getattr(settings, role)) > 2:
            raise InputError(f"--{role} takes one column, or a date and a time of day.")
    if settings.rows_are_cases:
        return settings
    if not (settings.activity or settings.steps):
        if table.known_roles:
            problem = "The file holds no usable events: none has an activity (concept:name)."
            raise MissingRoleError(
                problem, table, "If one is the activity, name it with --activity."
            )
        raise MissingRoleError(
            "The table has no column that looks like the activity.",
            table,
            "Name it with --activity. If each row is a case of its own, such as a payment, use "
            "--rows-are-cases; if each step has a date column, name them with --step.",
        )
    if not settings.case:
        raise MissingRoleError(
            "The table has no column that looks like the case id.",
            table,
            "Name it with --case, or use --rows-are-cases if each row is a case of its own.",
        )
    return settings


class _Columns:
    """The columns that have no role yet, and a guess for each role."""

    def __init__(self, table: Table, given: ReadSettings, wanted: Iterable[str]) -> None:
        self.table, self.given, self.wanted = table, given, tuple(wanted)
        self.roles: dict[str, list[str]] = {}
        self.reserved: set[str] = set()
        for role in (*_STRUCTURE, *_DETAILS):
            value = getattr(given, role)
            names = [value] if isinstance(value, str) and value else list(value or ())
            if role in self.wanted and value is not None:
                names = self.roles[role] = [table.column(name) for name in names]
            if role not in ("entities", "outcomes"):
                self.reserved.update(name.casefold() for name in names)

    def settle(self, role: str, guess: Callable[[], list[str]], *, again: bool = False) -> None:
        if again or role not in self.roles:
            self.roles[role] = guess()
            self.reserved.update(name.casefold() for name in self.roles[role])

    def settings(self) -> ReadSettings:
        values: dict[str, Any] = {
            role: tuple(names) if role in LIST_SETTINGS else "".join(names)
            for role in self.wanted
            for names in [self.roles.get(role, [])]
        }
        return replace(self.given, **values)

    @property
    def unreserved(self) -> list[str]:
        return [name for name in self.table.cells.columns if name.casefold() not in self.reserved]

    @property
    def free(self) -> list[str]:
        return [name for name in self.unreserved if not _OUR_RESULT.fullmatch(name)]

    def named(self, role: str) -> list[str]:
        return candidates(role, self.free)

    def first(self, role: str) -> list[str]:
        return self.named(role)[:1]

    def sample(self, name: str) -> pl.Series:
        return sample_of(self.table.cells[name])

    def is_unique(self, name: str) -> bool:
        """Whether no two rows share a value. A footer may leave it empty."""
        values = self.table.cells[name].drop_nulls()
        return len(values) * 2 > self.table.cells.height and values.is_unique().all()

    def varies_in_cases(self, name: str) -> float:
        """The share of cases of several rows in which the column has several values."""
        if not (case := self.roles.get("case")):
            return 0
        groups = self.table.cells.head(_SAMPLE_ROWS).group_by(pl.struct(case).alias("\0case"))
        counts = groups.agg(rows=pl.len(), values=pl.col(name).n_unique()).filter(
            pl.col("rows") > 1
        )
        return int((counts["values"] > 1).sum()) / max(1, counts.height)

    def containing(self, word: str) -> list[str]:
        return [name for name in self.free if f" {word} " in f" {words(name)} "]

    def case(self) -> list[str]:
        if known := self.table.known_roles.get("case"):
            return [] if self.given.rows_are_cases else [known]
        names = self.named("case")
        if self.given.rows_are_cases:
            ids = (n for n in names + self.named("id") if not suggests("entity", n))
            return next(([name] for name in ids if self.is_unique(name)), [])
        if len(names) > 1 and (sureness("case", names[0]) or 0) > 2:
            # An order's id is on all its rows; its invoice's id only on the later ones.
            cells = self.table.cells
            names.sort(
                key=lambda name: (
                    cells[name].null_count(),
                    self.is_unique(name) and bool(self.named("activity")),
                )
            )
        return names[:1]

    def case_by_values(self) -> list[str]:
        ids = [
            name
            for name in self.named("id")
            if not any(suggests(role, name) for role in ("resource", "bookkeeping"))
            and (words(name) == "id" or not self.is_unique(name))
        ]
        return ids if len(ids) == 1 else []

    def activity(self) -> list[str]:
        if known := self.table.known_roles.get("activity"):
            return [known] if known in self.table.cells.columns else []
        if names := [name for name in self.named("activity") if not self.holds_transitions(name)]:
            return names[:1]
        if names := self.named("activity") or self.containing("activity"):
            return [name for name in names if share_of_dates(self.sample(name)) < 0.5][:1]
        likely = [name for name in self.free if self.could_be_activity(name)]
        if len(likely) > 1:  # bupaR's layout: each step has a name, and an id named after it
            paired = [n for n in likely if any(words(c) == f"{words(n)} id" for c in self.free)]
            likely = paired or [name for name in likely if suggests("outcome", name)]
        return likely if len(likely) == 1 else []

    def could_be_activity(self, name: str) -> bool:
        other_roles = ("resource", "entity", "currency", "transition", "id", "label")
        sample = self.sample(name)
        return (
            not any(suggests(role, name) for role in other_roles)
            and self.table.cells[name].null_count() * 10 < self.table.cells.height
            and self.varies_in_cases(name) > 0.8
            and self.table.cells[name].n_unique() <= 1000
            and share_of_numbers(sample) < 0.5
            and share_of_dates(sample) < 0.5
            and not is_time_of_day(sample)
            and not self.holds_transitions(name)
        )

    def steps(self) -> list[str]:
        case = self.roles["case"]
        if len(case) != 1 or not self.is_unique(case[0]):
            return []
        steps = self.date_columns()
        return steps if len(steps) >= _WIDE_FROM_STEPS else []

    def date_columns(self) -> list[str]:
        """Those whose dates could be when something happened."""
        return [
            name
            for name in self.free
            if not suggests("not a step", name)
            and share_of_dates(self.sample(name), counts_too=suggests("dated", name)) > 0.5
        ]

    def holds_transitions(self, name: str) -> bool:
        def spelled(values: pl.Series) -> set[str]:
            return set(values.drop_nulls().cast(pl.String).str.to_lowercase())

        if not spelled(self.sample(name)) <= STANDARD_TRANSITIONS:
            return False
        return (
            {"start", "complete"}
            <= spelled(self.table.cells[name].unique())
            <= STANDARD_TRANSITIONS
        )

    def transition(self) -> list[str]:
        return self.first("transition") or list(filter(self.holds_transitions, self.free))[:1]

    def start(self) -> list[str]:
        if self.given.rows_are_cases:
            return []
        ends = [*self.roles.get("timestamp", []), *self.named("timestamp")]
        ends_vary = any(map(self.varies_in_cases, ends))
        # A date that is the same on all of a case's rows is when the case began, not each step.
        return self.times(
            [n for n in self.named("start") if not ends_vary or self.varies_in_cases(n)]
        )

    def timestamp(self) -> list[str]:
        names = self.named("timestamp")
        if self.table.known_roles and names and not sureness("timestamp", names[0]):
            return names[:1]
        names.sort(key=lambda name: not self.varies_in_cases(name))
        if found := self.times(names):
            return found
        if names and not sureness("timestamp", names[0]) and len(self.sample(names[0])):
            return names[:1]  # surely meant as the time, so the reader will say what is wrong
        if self.roles["start"]:
            return []
        dates = self.date_columns()
        return self.times([name for name in dates if self.varies_in_cases(name)] or dates)

    def times(self, names: list[str]) -> list[str]:
        """The first of these that holds times, with the column for its time of day, if any."""
        for name in names:
            sample = self.sample(name)
            if share_of_dates(sample, counts_too=True) > 0.5 or (
                self.given.date_format and not is_time_of_day(sample) and len(sample)
            ):
                return [name, *self.time_of_day_for(name)]
        return []

    def time_of_day_for(self, date_column: str) -> list[str]:
        text = self.sample(date_column).cast(pl.String)
        if (text.str.contains(":") & ~text.str.contains(r"[ T]00:00(:00(\.0+)?)?$")).any():
            return []
        when = {"date", "time", "of", "day", "datum", "zeit", "uhrzeit", "heure", "hora", "tijd"}

        def stem(name: str) -> str:
            bare = "".join(word for word in words(name).split() if word not in when)
            return bare.removesuffix("date").removesuffix("time")

        clocks = [
            name
            for name in self.free
            if name != date_column
            and suggests("clock", name)
            and stem(name) in (stem(date_column), "")
            and is_time_of_day(self.sample(name))
        ]
        return sorted(clocks, key=lambda name: stem(name) != stem(date_column))[:1]

    def resource(self) -> list[str]:
        # In a wide table, "Created by" belongs to one step and not to them all.
        return [] if self.roles.get("steps") else self.first("resource")

    def amount(self) -> list[str]:
        for name in sorted(self.named("amount"), key=lambda n: suggests("part of an amount", n)):
            if share_of_numbers(self.sample(name)) > 0.5 or not sureness("amount", name):
                return [name]
        return []

    def label(self) -> list[str]:
        def has_two_values(name: str) -> bool:
            values = self.table.cells[name].unique().drop_nulls().cast(pl.String)
            return 0 < values.str.to_lowercase().n_unique() <= (2 if sureness("label", name) else 6)

        return list(filter(has_two_values, self.named("label")))[:1]

    def outcomes(self) -> list[str]:
        ranked = {"rank", "score"} <= set(self.free)  # a log that was enriched with our scores
        return [
            name
            for name in self.free
            if (suggests("outcome", name) and not suggests("circumstance", name))
            or (ranked and name in ("rank", "score", "reasons"))
        ]
