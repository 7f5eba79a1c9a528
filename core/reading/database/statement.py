"""A user's query becomes one SELECT with a repeatable row order. The server does all parsing."""

import re
from dataclasses import dataclass

import psycopg
from psycopg.postgres import types

from ...errors import InputError
from ...formatting import listed, quoted
from ..formats.extract import Column, Kind
from ..headings import suggests
from .catalog import key_columns
from .session import Session, only_reading

_WHOLE = ("int2", "int4", "int8")
_TIMES = ("timestamptz", "timestamp", "date", "time")
_FRACTIONS = ("numeric", "float4", "float8", "money", "interval")
_TEXTS = ("text", "varchar", "bpchar", "name")
_SORTABLE = (*_WHOLE, *_TIMES, *_FRACTIONS, *_TEXTS, "bool", "uuid", "bytea")
_OTHER_STATEMENTS = re.compile(
    r"(?i)\s*(insert|update|delete|merge|truncate|create|alter|drop|grant|copy|call|do|set|begin)\b"
)
# Types that PostgreSQL would write in a spelling of its own.
_CASTS = {
    "bool": "{}::text",
    "money": "{}::numeric",
    "bytea": "encode({}, 'hex')",
    "interval": "extract(epoch FROM {})::float8",
}


@dataclass(frozen=True)
class Statement:
    sql: str
    columns: tuple[Column, ...]
    order: str  # in words


@dataclass(frozen=True)
class _Field:
    position: int  # from 1
    name: str
    type: str
    has_fixed_scale: bool
    origin: tuple[int, int]  # its table's id and its number there; zeros if it is computed

    @property
    def alias(self) -> str:
        return f"c{self.position}"

    @property
    def is_lifecycle(self) -> bool:
        return self.type in (*_TEXTS, "other") and suggests("transition", self.name)

    @property
    def kind(self) -> Kind:
        if self.type == "timestamptz":
            return "instant"
        return "number" if self.type in (*_WHOLE, *_FRACTIONS) else "text"


def statement_for(session: Session, query: str) -> Statement:
    query = _without_semicolon(query)
    if _OTHER_STATEMENTS.match(query):  # the server would refuse it as a mere syntax error
        raise only_reading()
    # Only text that is one whole query by itself may be put in brackets: it cannot close them.
    fields = _described(session, query)
    if not fields:
        raise InputError("The query has no columns. Select at least the case and the activity.")
    keys = _sort_keys(session, fields)
    if _has_own_order(session, query):
        ending, order = "", "in the query's order"
        positions = "".join(f", {key.position}" for key in keys if key.type in _SORTABLE)
        if _error_in(session, f"{query}\n{positions}") is None:  # not where a LIMIT follows
            query = f"{query}\n{positions}"
    else:
        loose = [key for key in keys if key.type in _FRACTIONS and not key.has_fixed_scale]
        # 1.0 and 1.00 are equal as numbers, but are written differently.
        terms = [*map(_sort_term, keys), *(f'q.{key.alias}::text COLLATE "C"' for key in loose)]
        ending = f" ORDER BY {', '.join(terms)}"
        names = listed((quoted(key.name) for key in keys), most=3)
        order = f"sorted by {names}, which also orders steps that have the same time or none"
    values = ", ".join(_CASTS.get(field.type, "{}").format(field.alias) for field in fields)
    aliases = ", ".join(field.alias for field in fields)
    return Statement(
        f"SELECT {values} FROM (\n{query}\n) AS q ({aliases}){ending}",
        tuple(Column(field.name, field.kind) for field in fields),
        order,
    )


def expected_rows(session: Session, statement: Statement) -> int:
    """The planner's estimate, which is good enough for a progress bar."""
    with session.transaction(force_rollback=True):
        plans = session.execute(f"EXPLAIN (FORMAT JSON) {statement.sql}", binary=True).fetchall()
    return int(plans[0][0][0]["Plan"]["Plan Rows"])


def _without_semicolon(query: str) -> str:
    """
    >>> _without_semicolon("SELECT 1; -- all"), _without_semicolon("SELECT '; -- all'")
    ('SELECT 1', "SELECT '; -- all'")
    """
    before, semicolon, after = query.rpartition(";")
    is_comment = re.fullmatch(r"(?s)(?>\s|--[^\n]*|/\*.*?\*/)*+", after)
    return before if semicolon and is_comment and not set(after) & set("'\"$") else query


def _described(session: Session, query: str) -> list[_Field]:
    """A cursor is declared and never read. The server takes nothing but a single query for that."""
    with session.transaction(force_rollback=True), session.cursor("described") as cursor:
        result = cursor.execute(query).pgresult
        assert result is not None
        return [
            _Field(
                position=index + 1,
                name=column.name,
                type=known.name if known and known.oid == column.type_code else "other",
                has_fixed_scale=column.scale is not None,
                origin=(result.ftable(index), result.ftablecol(index)),
            )
            for index, column in enumerate(cursor.description or ())
            for known in [types.get(column.type_code)]  # it also answers for an array of the type
        ]


def _error_in(session: Session, query: str) -> str | None:
    try:
        _described(session, query)
    except (psycopg.ProgrammingError, psycopg.NotSupportedError) as error:
        return error.sqlstate
    return None


def _has_own_order(session: Session, query: str) -> bool:
    """A second ORDER BY is a syntax error just where the query has one at its top level."""
    return _error_in(session, f"(\n{query}\n) ORDER BY 1") == psycopg.errors.SyntaxError.sqlstate


def _sort_keys(session: Session, fields: list[_Field]) -> list[_Field]:
    """Every column. Those that are likeliest to say which step came first lead."""
    primary = key_columns(session, [field.origin[0] for field in fields])

    def rank(field: _Field) -> int:
        if field.type in _WHOLE:
            return 0 if field.origin in primary else 1
        if field.type == "numeric" and field.origin in primary:
            return 0
        return 2 if field.type in _TIMES else 3 if field.is_lifecycle else 4

    return sorted(fields, key=rank)


def _sort_term(field: _Field) -> str:
    """Text goes by its bytes, which no locale or upgrade changes."""
    if field.type in _SORTABLE and field.type not in _TEXTS:
        return f"q.{field.alias}"
    text = f'q.{field.alias}::text COLLATE "C"'
    # By the alphabet, a completion would come before a start at the same time, and not close it.
    return f"lower({text}) = 'complete', {text}" if field.is_lifecycle else text
