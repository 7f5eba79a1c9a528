"""Reading a log from PostgreSQL beside pandas.read_sql, process against process.

python -m benchmarks.database [--events 1000000 10000000]

It starts a server of its own from the programs that CASETRAIL_TEST_POSTGRES names.
"""

import argparse
import os
import sys
from pathlib import Path

import psycopg

from .logs import simulated_apart
from .postgres import SETTING, postgres_server
from .processes import UnfinishedError, last_line, measure, print_header, print_row

_COLUMNS = (
    "case_id text, activity text, timestamp timestamptz, resource text, amount numeric(12, 2)"
)
_PANDAS = (
    "import os, pandas, psycopg; link = psycopg.connect(os.environ['CASETRAIL_DATABASE_BENCHMARK'])"
    "; print(len(pandas.read_sql('SELECT * FROM events', link)))"
)
_OURS = "import sys; from casetrail.core import from_database, read_log; "
_EXTRACT = "from_database('benchmark', table='events')"
READERS = {
    "`pandas.read_sql`: a frame, in no set order": _PANDAS,
    "`from_database`: the sorted extract": _OURS + _EXTRACT,
    "`read_log(from_database(...))`: the finished log": _OURS
    + f"print(read_log({_EXTRACT}).n_events)",
    "`read_log` on the same rows as CSV": _OURS + "print(read_log(sys.argv[1]).n_events)",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, nargs="+", default=[1_000_000])
    sizes = parser.parse_args().events
    if SETTING not in os.environ:
        parser.error(f"set {SETTING} to the folder of PostgreSQL's programs")
    with postgres_server(Path(os.environ[SETTING])) as url:
        os.environ["CASETRAIL_DATABASE_BENCHMARK"] = url
        print_header("Rows", "Reader", "Seconds", "CPU seconds, without the server", "Peak MB")
        for events in sizes:
            file = simulated_apart("by-time", events)
            rows = _fill(url, file)
            for name, code in READERS.items():
                try:
                    cost = measure(sys.executable, "-c", code, file)
                except UnfinishedError as error:
                    print_row(f"{rows:,}", name, last_line(error), "", "")
                    continue
                if cost.printed and int(cost.printed) != rows:
                    raise RuntimeError(f"{name} read {cost.printed.strip()} of {rows} rows")
                figures = (f"{cost.seconds:.1f}", f"{cost.cpu_seconds:.1f}")
                print_row(f"{rows:,}", name, *figures, f"{cost.peak_megabytes:,.0f}")


def _fill(url: str, file: Path) -> int:
    with psycopg.connect(url, autocommit=True) as admin, file.open("rb") as content:
        admin.execute("DROP TABLE IF EXISTS events")
        admin.execute(f"CREATE UNLOGGED TABLE events ({_COLUMNS})")
        with (cursor := admin.cursor()).copy("COPY events FROM STDIN (FORMAT csv, HEADER)") as copy:
            while chunk := content.read(1 << 20):
                copy.write(chunk)
        admin.execute("VACUUM ANALYZE events")
        return cursor.rowcount


if __name__ == "__main__":
    main()
