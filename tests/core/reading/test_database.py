"""Against a real PostgreSQL, which these tests start. The independent answer is a CSV file."""

import gc
import json
import socket
import sys
import tempfile
import traceback
import zipfile
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest
import streamlit as st
from polars.testing import assert_frame_equal
from streamlit.runtime.secrets import Secrets
from streamlit.testing.v1 import AppTest

from core import InputError, Verdicts, from_database, import_log
from core.reading.database.connections import Connection, connection_names
from core.reading.database.extracting import offer_of
from core.reading.database.session import _keywords
from core.samples import SAMPLES
from core.writing.event_table import event_table

PASSWORD = "s3cret-Pw"
ORDERS = "".join(SAMPLES[0].path.read_text().splitlines(keepends=True)[:500])


@pytest.fixture(scope="module")
def reader_url(postgres):
    postgres.execute(f"""
        CREATE ROLE reader LOGIN PASSWORD '{PASSWORD}';
        ALTER ROLE reader SET DateStyle = 'SQL, DMY';
        ALTER ROLE reader SET TimeZone = 'Asia/Tokyo';
        ALTER ROLE reader SET extra_float_digits = -5;
        CREATE TABLE unreadable (a int);
        ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO reader;
        CREATE TABLE orders ("Order ID" text, "Timestamp" timestamptz, "Activity" text,
            "Performer" varchar(30), "Invoice number" text, "Amount" numeric(12, 2),
            "Vendor" text, "Department" text, "Category" text);
        CREATE TABLE canary AS SELECT 1 AS a;
        CREATE SEQUENCE counter;
        CREATE FUNCTION writes() RETURNS int LANGUAGE sql
            AS 'INSERT INTO canary VALUES (2) RETURNING a';
    """)
    with postgres.cursor().copy("COPY orders FROM STDIN (FORMAT csv, HEADER)") as copy:
        copy.write(ORDERS)
    return f"postgresql://reader:{PASSWORD}@{postgres.url.partition('@')[2]}"


@pytest.fixture
def database(postgres, reader_url, monkeypatch):
    monkeypatch.setenv("CASETRAIL_DATABASE_ERP", reader_url)
    monkeypatch.setenv("CASETRAIL_DATABASE_ADMIN", postgres.url)
    return postgres


@pytest.fixture(autouse=True)
def secrets(tmp_path, monkeypatch):
    """The only secrets file that counts, never the developer's own."""
    path, before = tmp_path / "secrets.toml", st.get_option("secrets.files")
    st.config.set_option("secrets.files", [str(path)])
    monkeypatch.setattr(Secrets, "_maybe_install_file_watchers", lambda self: None)
    monkeypatch.setattr(st, "secrets", Secrets())
    yield path
    st.config.set_option("secrets.files", before)


def refused(connection="erp", **what):
    with pytest.raises(InputError) as caught:
        from_database(connection, **what)
    return str(caught.value)


def steps(**what):
    return import_log(from_database("erp", **what))[0].to_pandas()["activity"].tolist()


def test_a_table_gives_the_log_that_its_file_gives(database, file):
    expected, _ = import_log(file(ORDERS))
    log, report = import_log(from_database("erp", table="orders"), timezone="Europe/Amsterdam")
    for part in ("events", "attributes"):
        ours, theirs = (
            getattr(one, part).drop("source_row", strict=False) for one in (log, expected)
        )
        assert_frame_equal(ours, theirs)
    assert (log.case_ids.to_list(), log.roles) == (expected.case_ids.to_list(), expected.roles)
    assert (report.rows_read, report.notices) == (499, ())


def test_values_arrive_exactly(database):
    source = from_database(
        "erp",
        query=r"""SELECT * FROM (VALUES
            ('007', 'NULL', 1.234, '', 12345678901234567890, 1/3::float8, true, 'ab'::char(4),
             '90 min'::interval, '\x00ff'::bytea, 1234.5::money, '{"a": 1}'::json, ARRAY[1, 2]),
            ('7', E'Zahlung "ü",\n100%', 2.500, NULL, 12345678901234567891, NULL, false, NULL,
             NULL, NULL, NULL, NULL, NULL)
        ) t (case_id, activity, amount, resource, ref, third, flag, code, wait, raw, fee, j, l)""",
    )
    assert b',1.234,"",' in source.path.read_bytes() and b",2.500,," in source.path.read_bytes()
    for decimal in (None, ","):
        log, _ = import_log(source, decimal=decimal, amount="amount")
        assert log.case_ids.to_list() == ["7", "007"]
        assert log.to_pandas()["activity"].tolist() == ['Zahlung "ü",\n100%', "NULL"]
        assert (log.events["amount"].to_list(), log.resources) == ([2.5, 1.234], ())
        assert log.attributes.row(1) == (
            *("12345678901234567890", 1 / 3, "true", "ab", 5400, "00ff", 1234.5),
            *('{"a": 1}', "{1,2}"),
        )


@pytest.mark.parametrize(
    ("value", "zone", "expected"),
    [
        ("'2024-03-31 03:30:00.123456+02'::timestamptz", None, "2024-03-31T01:30:00.123456+00:00"),
        ("'2024-03-31 00:30Z'::timestamptz", "Europe/Paris", "2024-03-31T01:30:00+01:00"),
        ("'2024-03-31 01:30Z'::timestamptz", "Europe/Paris", "2024-03-31T03:30:00+02:00"),
        ("'2024-02-01 23:30'::timestamp", None, "2024-02-01T23:30:00"),
        ("'2024-02-01T23:30:00+05:30'", None, "2024-02-01T23:30:00+05:30"),
    ],
)
def test_each_event_has_its_local_clock(database, value, zone, expected):
    source = from_database("erp", query=f"SELECT 1 AS case_id, 'Pay' activity, {value} AS time")
    log, report = import_log(source, timezone=zone)
    assert event_table(log)["timestamp"].to_list() == [expected]
    assert any("UTC" in notice for notice in report.notices) == expected.endswith("+00:00")


def test_the_order_of_storage_changes_nothing(database):
    database.execute("""
        CREATE TABLE ties AS SELECT i % 3 AS case_id, md5((i % 7)::text) AS activity,
            date '2024-01-01' AS day, round(1, i % 4) AS amount, to_json(i % 2) AS details
        FROM generate_series(1, 200) i;
        CREATE TABLE shuffled AS SELECT * FROM ties ORDER BY md5(ctid::text)
    """)
    hashes = {from_database("erp", table=name).sha256() for name in ("ties", "shuffled")}
    hashes.add(from_database("admin", query="SELECT * FROM shuffled; -- order by").sha256())
    assert len(hashes) == 1
    partly = "SELECT case_id, activity, day FROM {} ORDER BY day"
    first, second = (from_database("erp", query=partly.format(t)) for t in ("ties", "shuffled"))
    assert first.sha256() == second.sha256()


def test_tied_steps_follow_the_key_or_the_query(database):
    database.execute("""
        CREATE TABLE keyed (case_id text, activity text, day date, qty int, id int PRIMARY KEY);
        INSERT INTO keyed VALUES ('A', 'Approve', '2024-01-01', 1, 10),
            ('A', 'Pay', '2024-01-01', 2, 11), ('A', 'Request', '2024-01-01', 3, 9)
    """)
    assert steps(table="keyed") == ["Request", "Approve", "Pay"]
    assert steps(query="SELECT case_id, activity FROM keyed ORDER BY id DESC") == [
        *("Pay", "Approve", "Request")
    ]
    assert steps(query="SELECT * FROM keyed ORDER BY qty DESC LIMIT 2;") == ["Request", "Pay"]
    both = "SELECT case_id, activity, day, unnest(ARRAY['complete', 'start']) lifecycle FROM keyed"
    assert steps(query=both) == ["Approve", "Pay", "Request"]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM canary RETURNING a",
        "SELECT 1; DELETE FROM canary",
        "SELECT 1; COMMIT; DELETE FROM canary; SELECT 1",
        "WITH gone AS (DELETE FROM canary RETURNING a) SELECT * FROM gone",
        "SELECT writes()",
        "SELECT nextval('counter')",
        "SELECT * INTO copied FROM canary",
        "SELECT * FROM canary FOR UPDATE",
        "SELECT set_config('transaction_read_only', 'off', true), writes()",
        "COPY canary TO PROGRAM 'touch ran'",
        "SELECT 1) AS q) TO PROGRAM 'touch ran' /*",
        "SELECT 1) AS q (c1)) TO STDOUT; COMMIT; DELETE FROM canary; COPY (SELECT * FROM (SELECT 1",
        "SELECT 1\0) AS q) TO PROGRAM 'touch ran'",
    ],
)
def test_not_even_a_superuser_can_write(database, query):
    assert refused("admin", query=query)
    state = """SELECT (SELECT array_agg(a) FROM canary), (SELECT is_called FROM counter),
        to_regclass('copied'), pg_stat_file('ran', true)"""
    assert database.execute(state).fetchone() == ([1], False, None, None)


def test_what_a_read_only_transaction_lets_through_is_never_committed(database):
    """Before release 16, PostgreSQL allows both of these."""
    for write in ("lo_create(0)", "set_config('transaction_read_only', NULL, true), writes()"):
        with suppress(InputError):
            from_database("admin", query=f"SELECT {write}")
    counts = "SELECT (SELECT count(*) FROM canary), (SELECT count(*) FROM pg_largeobject_metadata)"
    assert database.execute(counts).fetchone() == (1, 0)


@pytest.mark.parametrize(
    ("grant", "undo", "reason"),
    [
        ("ALTER ROLE reader SUPERUSER", "ALTER ROLE reader NOSUPERUSER", "is a superuser"),
        ("CREATE ROLE boss SUPERUSER ROLE reader", "DROP ROLE boss", "is a superuser"),
        ("ALTER ROLE reader REPLICATION", "ALTER ROLE reader NOREPLICATION", "replicate"),
        (
            "GRANT pg_read_server_files TO reader",
            "REVOKE pg_read_server_files FROM reader",
            "files",
        ),
        ("GRANT UPDATE (a) ON canary TO reader", "REVOKE UPDATE ON canary FROM reader", "canary"),
        ("GRANT USAGE ON counter TO reader", "REVOKE USAGE ON counter FROM reader", "counter"),
        (
            "GRANT EXECUTE ON FUNCTION pg_read_file(text) TO reader",
            "REVOKE EXECUTE ON FUNCTION pg_read_file(text) FROM reader",
            "pg_read_file",
        ),
        ("CREATE EXTENSION dblink", "DROP EXTENSION dblink", "dblink"),
        (
            "ALTER FUNCTION writes SECURITY DEFINER",
            "ALTER FUNCTION writes SECURITY INVOKER",
            "writes",
        ),
    ],
)
def test_a_visitor_gets_no_sql_on_an_account_that_can_do_more(database, grant, undo, reason):
    database.execute(grant)
    try:
        assert reason in refused(query="SELECT 1", trusted=False)
        assert from_database("erp", table="canary", trusted=False).path.is_file()
    finally:
        database.execute(undo)


def test_a_visitor_may_query_as_a_plain_reader_until_that_is_turned_off(database, monkeypatch):
    database.execute("CREATE EXTENSION pgcrypto")
    assert offer_of("erp").why_no_sql is None
    assert "permission denied" in refused(query="SELECT pg_read_file('PG_VERSION')", trusted=False)
    assert "no table named" in refused("admin", table="pg_catalog.pg_authid", trusted=False)
    monkeypatch.setenv("CASETRAIL_SQL_IN_BROWSER", "off")
    assert "turned off" in refused(query="SELECT 1", trusted=False)


def test_a_table_name_is_only_a_name(database):
    odd = 'x"; DROP TABLE canary; --%s{}/..'
    database.execute("CREATE SCHEMA audit; GRANT USAGE ON SCHEMA audit TO reader")
    for name in ((odd,), ("audit", "Events"), ("audit", "EVENTS")):
        create = psycopg.sql.SQL("CREATE TABLE {} AS SELECT {} AS a")
        database.execute(create.format(psycopg.sql.Identifier(*name), name[-1][:3]))
    for name, row in ((odd, b'"x"";"'), ("audit.Events", b"Eve"), ('audit."EVENTS"', b"EVE")):
        assert from_database("erp", table=name).head(999).splitlines()[1:] == [row]
    assert "several tables" in refused(table="audit.events")
    assert "no table named" in refused(table="canary; DROP TABLE canary")
    assert "no table named" in refused(table="(SELECT 1) AS t")
    assert "unreadable" not in offer_of("erp").tables


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--table", "order"], "Did you mean “orders”?"),
        (["--query", "SELECT * FROM orders WHERE false"], "The query gave no rows"),
        (["--query", "SELECT activty FROM orders"], 'column "activty" does not exist'),
        (["--query", "SELECT * FROM unreadable"], "permission denied for table unreadable"),
        (["--query", "DELETE FROM orders"], "Casetrail only reads"),
        (["--query", "SELECT FROM orders"], "no columns"),
        (["--query", "SELECT $1; /* later */"], "placeholder"),
        (["--query", " "], "is empty"),
        (
            ["--query", "SELECT 1 / (9000 - generate_series(1, 9000)) ORDER BY now() LIMIT 9999"],
            "zero",
        ),
        (["--query", "SELECT pg_terminate_backend(pg_backend_pid())"], "was lost"),
        (["--table", "orders", "--query", "SELECT 1"], "give one of"),
        (["--table", "orders", "log.csv"], "not both"),
    ],
)
def test_commands_say_what_is_wrong(database, run, options, message):
    result = run("summary", "--database", "erp", *options)
    assert (result.code, result.out) == (2, "") and message in result.err


def test_failures_name_the_cause_and_never_the_login(database, reader_url, monkeypatch, run):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"postgresql://reader:{PASSWORD}@127.0.0.1:{closed.getsockname()[1]}/x"
        for url, message in {
            reader_url.replace(PASSWORD, PASSWORD + "x"): "refused the user name or password",
            reader_url + "x": "no database of that name",
            reader_url.replace(PASSWORD, PASSWORD + "%zz"): "cannot be read",
            reader_url.replace("postgresql", "mysql"): "Only PostgreSQL",
            nowhere: "could not be reached",
        }.items():
            monkeypatch.setenv("CASETRAIL_DATABASE_ERP", url)
            with pytest.raises(InputError, match=message) as caught:
                from_database("erp", table="orders")
            shown = "".join(traceback.format_exception(caught.value))
            assert PASSWORD not in shown and "127.0.0.1" not in shown
            assert caught.value.__context__ is None
    for arguments in ([reader_url], ["--database", reader_url, "--table", "orders"]):
        result = run("summary", *arguments)
        assert result.code == 2 and "address" in result.err and PASSWORD not in result.err
    assert "Did you mean “erp”?" in refused("erpp", table="orders")


@pytest.mark.parametrize("password", ["a@b", "a/b"])
def test_half_a_password_is_never_taken_for_a_host(password):
    with pytest.raises(InputError, match="%40"):
        _keywords(Connection("erp", f"postgresql://reader:{password}@127.0.0.1/erp"))


def test_connections_come_from_streamlits_secrets(database, reader_url, secrets):
    secrets.write_text(f'[databases.books]\npassword = "{PASSWORD}')
    assert "valid TOML" in refused("books", table="orders")
    port = psycopg.conninfo.conninfo_to_dict(reader_url)["port"]
    secrets.write_text(f"""
        connections.of_another_app.url = "{reader_url}"
        databases.by_url.url = "{reader_url.replace("postgresql", "postgresql+psycopg2")}"
        [databases.Books]
        host = "127.0.0.1"
        port = {port}
        database = "postgres"
        username = "reader"
        password = "{PASSWORD}"
    """)
    assert {"books", "by_url"} <= set(
        connection_names()
    ) and "of_another_app" not in connection_names()
    assert len({from_database(n, table="orders").sha256() for n in ("books", "by_url", "erp")}) == 1


def test_the_missing_driver_is_named(monkeypatch):
    monkeypatch.setenv("CASETRAIL_DATABASE_ERP", "never used")
    monkeypatch.delitem(sys.modules, "core.reading.database.session")
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "psycopg[binary]" in refused(table="orders")


def test_limits_stop_the_query_and_leave_nothing(database, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("CASETRAIL_SQL_MEGABYTES", "0.5")
    assert "limit of 0.5 MB" in refused(
        query="SELECT repeat('x', 999) FROM generate_series(1, 999)"
    )
    monkeypatch.setenv("CASETRAIL_SQL_SECONDS", "0.3")
    endless = "SELECT set_config('statement_timeout', '0', false), pg_sleep(600)"
    assert "limit of 0.3 seconds" in refused(query=endless)
    monkeypatch.setenv("CASETRAIL_SQL_SECONDS", "soon")
    assert "takes a number" in refused(table="orders")
    monkeypatch.delenv("CASETRAIL_SQL_SECONDS")
    source = from_database("erp", table="orders")
    assert source.path.parent.stat().st_mode & 0o077 == 0
    del source
    gc.collect()
    assert not list(tmp_path.glob("casetrail-*"))


def test_a_watcher_can_stop_the_query_on_the_server(database):
    def stop(done, doing):
        if doing.startswith("Waiting"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        from_database("erp", query="SELECT pg_advisory_lock(7)::text, pg_sleep(600)", progress=stop)
    database.execute("SET lock_timeout = '20s'")  # the lock is free once that session has ended
    assert database.execute("SELECT pg_advisory_xact_lock(7)").rowcount == 1


def test_commands_give_what_the_file_gives(database, run, file):
    query = file("SELECT *\nFROM orders;\n", "query.sql")
    live = ("--database", "erp", "--query-file", query, "--timezone", "Europe/Amsterdam")
    for command in (["score"], ["variants", "--json"]):
        ours, theirs = run(*command, *live), run(*command, file(ORDERS))
        assert (ours.code, ours.out) == (0, theirs.out)


def test_a_workpaper_is_verified_against_the_database_or_the_extract(
    database, run, workspace, tmp_path
):
    database.execute("CREATE TABLE audited AS SELECT * FROM orders")
    stored = workspace.add(from_database("erp", query="SELECT * FROM audited -- as agreed"))
    Verdicts(workspace, stored).record("PO-410001", "key item", reviewer="Ann")
    live = ("--database", "erp", "--table", "audited")
    pack, extract = tmp_path / "pack.zip", tmp_path / "rows.extract"
    assert run("report", *live, "--save-extract", extract, "-o", pack).code == 0
    with zipfile.ZipFile(pack) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert b"FROM audited -- as agreed" in members["report.html"]
    assert len(json.loads(members["manifest.json"])["recipe"]["history"]) == 1
    kept = [path.read_bytes() for path in Path(workspace.root).rglob("*") if path.is_file()]
    for content in (*members.values(), *kept):
        assert PASSWORD.encode() not in content and b"127.0.0.1" not in content
    assert run("verify", pack, *live).code == 0
    assert run("report", *live, "--only-case", "PO-410001", "-o", tmp_path / "one.zip").code == 0
    assert b"as agreed" not in zipfile.Path(tmp_path / "one.zip", "manifest.json").read_bytes()
    database.execute("""UPDATE audited SET "Performer" = 'x' WHERE ctid = '(0,1)'""")
    changed = run("verify", pack, *live)
    assert changed.code == 1 and "Row 1 was changed: case “PO-410001”" in changed.out
    assert run("verify", pack, extract).code == 0


def test_a_stored_extract_opens_without_a_server_unless_it_is_cut_short(file):
    whole = (
        'Casetrail extract 1 000000000002 [["case", "text"], ["activity", "text"], '
        '["amount", "number"]]\n007,Pay,1.250\n7,Pay,2.000\n'
    )
    assert import_log(file(whole))[0].events["amount"].to_list() == [2, 1.25]
    for broken in (whole[:-2], whole[:-12], whole[:50], whole + "8,Pay,1\n"):
        with pytest.raises(InputError, match="truncated or damaged"):
            import_log(file(broken))


def test_the_load_page_reads_a_table_and_keeps_sql_from_a_superuser(database, workspace):
    def labelled(widgets, label):
        return next(widget for widget in widgets if widget.label == label)

    def rerun():
        page.session_state["database 0"] = True
        return page.run()

    page = AppTest.from_string("from app import main; main()", default_timeout=30)
    labelled(rerun().selectbox, "Connection").set_value("admin")
    labelled(rerun().radio, "Read").set_value("A SQL query")
    assert "superuser" in rerun().info[0].value and not page.text_area and not page.text_input
    labelled(page.selectbox, "Connection").set_value("erp")
    rerun().text_area[0].set_value("SELECT nothing")
    labelled(page.button, "Read").click()
    assert "does not exist" in rerun().error[0].value
    labelled(page.radio, "Read").set_value("A table or view")
    labelled(rerun().selectbox, "Table or view").set_value("orders")
    labelled(page.selectbox, "Local clock").set_value("Europe/Amsterdam")
    labelled(page.button, "Read").click()
    assert labelled(rerun().metric, "Events").value == "499" and not page.warning
    assert workspace.entries()[0].sha256 == from_database("erp", table="orders").sha256()
