"""Commands on a Dask scheduler with two worker processes on this computer, each capped in memory.

python -m benchmarks.cluster [--events N] [--shape NAME] [--command NAME ...] [--compare]
"""

import argparse
import filecmp
import resource
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import polars as pl
from distributed import Client, LocalCluster

from .logs import FOLDER, SHAPES, simulate
from .processes import CASETRAIL, Limits, measure, print_header, print_row

WORKERS, WORKER_MEMORY = 2, "4GB"
EVENTS_A_FILE = 2_000_000
RULES = """
[[rule]]
kind = "same_person"
first = "Process step 2"
second = "Process step 4"

[[rule]]
kind = "split_orders"
by = "resource"
limit = 20000
within = "1 minute"
"""
COMMANDS = {
    "summary": ["summary", "--json"],
    "map": ["map", "--kind", "heuristic", "-o", "{}.svg"],
    "check": ["check", "--rules", str(FOLDER / "cluster-rules.toml"), "-o", "{}.csv"],
    "score": ["score", "-o", "{}.csv"],
}


def simulated_folder(shape: str, events: int) -> Path:
    """Made once. Each file ends with the first half of some cases that the next one finishes."""
    folder = FOLDER / f"{shape}-{events}"
    if not (folder / "_SUCCESS").exists():
        folder.mkdir(parents=True, exist_ok=True)
        files = -(-events // EVENTS_A_FILE)
        carried: list[pl.DataFrame] = []
        for number in range(files):
            rows = simulate(SHAPES[shape], events // files, seed=number)
            rows = rows.with_columns(pl.col("case_id") * files + number)
            is_late = pl.int_range(pl.len()).over("case_id") > pl.len().over("case_id") // 2
            is_late &= number < files - 1
            pl.concat([*carried, rows.remove(is_late)]).write_parquet(folder / f"{number}.parquet")
            carried = [rows.filter(is_late)]
        (folder / "_SUCCESS").touch()
    return folder


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def time_command(name: str, folder: Path, *, compare: bool) -> None:
    """On new workers, so that their peak memory is this command's."""
    here, there = (
        [part.replace("{}", str(FOLDER / f"{name}-{place}")) for part in COMMANDS[name]]
        for place in ("local", "cluster")
    )
    limits = Limits(seconds=3600)
    with (
        LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            memory_limit=WORKER_MEMORY,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        Client(cluster) as client,
    ):
        before = set(client.nthreads())
        cost = measure(
            CASETRAIL, *there, folder, "--scheduler", cluster.scheduler_address, limits=limits
        )
        peaks = client.run(_peak_megabytes)
    row = [f"`{name}`", f"{cost.seconds:.0f}", f"{max(peaks.values()):,.0f}"]
    row += [f"{cost.peak_megabytes:,.0f}", str(len(before - set(peaks)))]
    if compare:
        local = measure(CASETRAIL, *here, folder, limits=limits)
        is_same = (
            filecmp.cmp(here[-1], there[-1], False)
            if "-o" in here
            else cost.printed == local.printed
        )
        row += [f"{local.seconds:.0f}", "yes" if is_same else "no"]
    print_row(*row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000_000)
    parser.add_argument("--shape", choices=SHAPES, default="loans")
    parser.add_argument("--command", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    parser.add_argument("--compare", action="store_true", help="also run without the cluster")
    asked = parser.parse_args()
    with ProcessPoolExecutor(1) as apart:  # a child's peak memory starts from its parent's
        folder = apart.submit(simulated_folder, asked.shape, asked.events).result()
    (FOLDER / "cluster-rules.toml").write_text(RULES)
    titles = ["Command", "Seconds", "Peak MB, worker", "Peak MB, command", "Workers lost"]
    print_header(*titles, *["Seconds without", "Same output"] * asked.compare)
    for name in asked.command:
        time_command(name, folder, compare=asked.compare)


if __name__ == "__main__":
    main()
