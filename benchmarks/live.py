"""How long `casetrail serve` takes to answer, from sending a case to reading the reply.

python -m benchmarks.live [--events N | --log FILE] [--method NAME ...] [--requests N]
"""

import argparse
import json
import os
import secrets
import subprocess
import time
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import polars as pl

from .logs import FOLDER, SHAPES, simulate, simulated_log
from .processes import CASETRAIL, measure, print_header, print_row

RULES = """
[[rule]]
kind = "same_person"
first = "Process step 2"
second = "Process step 4"

[[rule]]
kind = "missing_step"
activity = "Process step 5"
needs = "Process step 3"

[[rule]]
kind = "amount_over"
limit = 10000
"""


def new_cases(shape: str, count: int) -> list[str]:
    rows = simulate(SHAPES[shape], count * SHAPES[shape].steps, seed=1)
    cases = rows.with_columns(pl.format("new-{}", "case_id")).partition_by("case_id")
    return list(map(_body, cases))


def _body(case: pl.DataFrame) -> str:
    return json.dumps({"events": case.to_dicts()})


def milliseconds(method: str, log: Path, rules_text: str, bodies: list[str]) -> list[float]:
    model, rules = FOLDER / "live.ctmodel", FOLDER / "live.toml"
    rules.write_text(rules_text)
    measure(CASETRAIL, "score", log, "--method", method, "--save-model", model, "--top", 1)
    token, times = secrets.token_hex(16), []
    command = [CASETRAIL, "serve", model, "--rules", rules, "--port", "0", "--rate", "1000"]
    settings = os.environ | {"CASETRAIL_TOKEN": token}
    with subprocess.Popen(list(map(str, command)), env=settings, stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr
            connection = HTTPConnection(server.stderr.readline().decode().split("/")[2])
            for body in bodies:
                began = time.perf_counter()
                connection.request(
                    "POST", "/score", body.encode(), {"Authorization": f"Bearer {token}"}
                )
                reply = connection.getresponse()
                content = reply.read()
                times.append(1000 * (time.perf_counter() - began))
                if reply.status != 200:
                    raise RuntimeError(content.decode())
        finally:
            server.kill()
    return times


def split(log: Path, requests: int) -> tuple[Path, list[str]]:
    """Four fifths of a real log to learn from, and the other cases as requests."""
    whole, earlier = FOLDER / "live.parquet", FOLDER / "live-earlier.parquet"
    measure(CASETRAIL, "convert", log, "-o", whole)
    cases = pl.read_parquet(whole).partition_by("case_id")
    pl.concat(cases[: len(cases) * 4 // 5]).write_parquet(earlier)
    return earlier, list(map(_body, islice(cycle(cases[len(cases) * 4 // 5 :]), requests)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--log", type=Path, help="a real log, in place of a simulated one")
    parser.add_argument("--method", nargs="+", default=["default", "isolation-forest"])
    parser.add_argument("--requests", type=int, default=1000)
    asked = parser.parse_args()
    FOLDER.mkdir(exist_ok=True)
    if asked.log:
        (log, bodies), rules = split(asked.log, asked.requests), '[[rule]]\nkind = "outside_hours"'
    else:
        log, rules = simulated_log("purchases", asked.events), RULES
        bodies = new_cases("purchases", asked.requests)
    print_header("Model", "Median, ms", "99th percentile", "Slowest")
    for method in asked.method:
        times = milliseconds(method, log, rules, bodies)
        print_row(f"`{method}`", *(f"{ms:.0f}" for ms in np.percentile(times, [50, 99, 100])))


if __name__ == "__main__":
    main()
