"""How long `casetrail serve` takes to answer, from sending a case to reading the reply.

python -m benchmarks.live [--events N] [--shape NAME] [--method NAME ...] [--requests N]
"""

import argparse
import json
import os
import secrets
import subprocess
import time
from http.client import HTTPConnection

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
    return [json.dumps({"events": case.to_dicts()}) for case in cases]


def milliseconds(method: str, shape: str, events: int, bodies: list[str]) -> list[float]:
    log, model, rules = simulated_log(shape, events), FOLDER / "live.ctmodel", FOLDER / "live.toml"
    rules.write_text(RULES)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--shape", choices=SHAPES, default="purchases")
    parser.add_argument(
        "--method", nargs="+", default=["default", "isolation-forest", "classifier"]
    )
    parser.add_argument("--requests", type=int, default=500)
    asked = parser.parse_args()
    bodies = new_cases(asked.shape, asked.requests)
    print_header("Model", "Median, ms", "99th percentile", "Slowest")
    for method in asked.method:
        times = milliseconds(method, asked.shape, asked.events, bodies)
        print_row(f"`{method}`", *(f"{ms:.0f}" for ms in np.percentile(times, [50, 99, 100])))


if __name__ == "__main__":
    main()
