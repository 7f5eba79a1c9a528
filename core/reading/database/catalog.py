"""What the account can see and do, by the server's own catalog."""

from dataclasses import dataclass

from psycopg import sql

from ...errors import InputError, not_found
from ...formatting import listed, quoted
from .session import Session

_TABLES = """
SELECT n.nspname, c.relname, c.oid::regclass::text, pg_table_is_visible(c.oid)
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
  AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
  AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
ORDER BY 1, 2
"""
# A query can switch to any role that the account belongs to, so the rights of all of them count.
_POWERS = """
WITH roles AS MATERIALIZED (SELECT * FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER'))
SELECT 'is a superuser' FROM roles WHERE rolsuper
UNION ALL
SELECT 'may replicate the server' FROM roles WHERE rolreplication
UNION ALL
SELECT 'belongs to ' || rolname FROM roles WHERE rolname IN (
  'pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program', 'pg_signal_backend')
UNION ALL
SELECT 'may change ' || c.oid::regclass::text FROM roles r, pg_class c
WHERE c.relpersistence <> 't' AND c.oid <> 'pg_settings'::regclass AND CASE
  WHEN c.relkind = 'S' THEN has_sequence_privilege(r.oid, c.oid, 'USAGE, UPDATE')
  WHEN c.relkind IN ('r', 'p', 'v', 'f') THEN has_table_privilege(r.oid, c.oid, 'DELETE, TRUNCATE')
    OR has_any_column_privilege(r.oid, c.oid, 'INSERT, UPDATE') END
UNION ALL
SELECT 'may run the function ' || p.proname
FROM roles r, pg_proc p JOIN pg_language l ON l.oid = p.prolang
WHERE has_function_privilege(r.oid, p.oid, 'EXECUTE')
  AND has_schema_privilege(r.oid, p.pronamespace, 'USAGE')
  AND p.prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype,
    'language_handler'::regtype, 'fdw_handler'::regtype)
  AND NOT 'internal'::regtype = ANY (p.proargtypes)
  AND CASE
    -- Built in: those that PostgreSQL withholds from ordinary accounts, such as pg_read_file.
    WHEN p.oid < 16384 THEN p.proacl IS NOT NULL
    -- Added: those that run with another's rights or outside SQL's checks, such as dblink.
    ELSE (p.prosecdef OR NOT l.lanpltrusted AND (l.lanispl OR p.provolatile = 'v'))
      AND NOT EXISTS (
        SELECT FROM pg_depend d JOIN pg_extension e ON e.oid = d.refobjid
        JOIN pg_available_extension_versions v ON (v.name, v.version) = (e.extname, e.extversion)
        WHERE d.classid = 'pg_proc'::regclass AND d.objid = p.oid AND d.deptype = 'e'
          AND (v.trusted OR e.extname = 'pg_stat_statements'))
  END
LIMIT 1
"""


@dataclass(frozen=True)
class Relation:
    schema: str
    name: str
    label: str  # as SQL spells it, so no two are alike
    needs_no_schema: bool

    @property
    def spellings(self) -> list[str]:
        full = [f"{self.schema}.{self.name}", f'{self.schema}."{self.name}"']
        full.append(f'"{self.schema}"."{self.name}"')
        return [*full, self.name, f'"{self.name}"'] if self.needs_no_schema else full

    @property
    def select_all(self) -> str:
        return f"SELECT * FROM {sql.Identifier(self.schema, self.name).as_string()}"


def relations(session: Session) -> list[Relation]:
    """The tables and views that the account may read, without the server's own."""
    return [Relation(*row) for row in session.execute(_TABLES)]


def relation_named(session: Session, name: str) -> Relation:
    """The name is only ever looked up: what goes into SQL comes from the catalog."""
    known = relations(session)
    found = (
        [one for one in known if name == one.label]
        or [one for one in known if name in one.spellings]
        or [one for one in known if name.casefold() in map(str.casefold, one.spellings)]
    )
    if not found:
        missing = not_found("table", name, (one.label for one in known))
        raise InputError(f"{missing} A table that the account may not read is not found.")
    if len(found) > 1:
        labels = listed((one.label for one in found), "or")
        raise InputError(f"{quoted(name)} could be several tables. Write {labels}.")
    return found[0]


def key_columns(session: Session, tables: list[int]) -> set[tuple[int, int]]:
    """The columns of these tables' primary keys, each as the table's id and its own number."""
    keys = "SELECT conrelid, unnest(conkey) FROM pg_constraint WHERE contype = 'p'"
    return set(session.execute(f"{keys} AND conrelid = ANY (%s::oid[])", [tables]))


def power_beyond_reading(session: Session) -> str | None:
    """Something that SQL could do with this account, and a read-only transaction may not stop."""
    found = session.execute(_POWERS).fetchone()
    return str(found[0]) if found else None
