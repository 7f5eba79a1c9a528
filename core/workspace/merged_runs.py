"""What is kept of a log on a cluster: its map, and its top cases with their events and reasons."""

import json
import secrets
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from ..errors import InputError
from ..log import EventLog
from ..mining.graph import Marker, ProcessGraph, Shortcut, link_name, link_of
from ..mining.merged import MergedGraph
from ..scoring.ranking import Standing
from .files import publish, staged
from .log_files import load_events, save_events
from .store import Workspace

TOP_CASES = 1_000


@dataclass(frozen=True, kw_only=True)
class RunEntry:
    name: str
    n_cases: int
    n_events: int
    method: str
    notices: tuple[str, ...]  # on how the log was read, filtered and scored
    id: str = ""
    stored_at: str = ""


@dataclass(frozen=True, eq=False)
class MergedRun:
    entry: RunEntry
    merged: MergedGraph
    log: EventLog  # the top cases alone
    top: pl.DataFrame  # their `case_id`, `rank`, `score` and `tied` in the whole log, by rank
    reasons: pl.DataFrame  # `case_id`, `sentence`, and `events` counted from the case's first

    @property
    def id(self) -> str:
        return self.entry.id

    def standing(self, case: int) -> Standing:
        """Of the case at this position in `log`."""
        is_it, first = pl.col("case_id") == self.log.case_ids[case], int(self.log.bounds[case])
        rank, score, tied = self.top.filter(is_it).select("rank", "score", "tied").row(0)
        reasons = self.reasons.filter(is_it).select("sentence", pl.col("events") + first).rows()
        return Standing(self.entry.method, rank, self.entry.n_cases, score, tied, reasons)

    def table(self, between: str = " ") -> pl.DataFrame:
        """As `Ranking.table`."""
        reasons = self.reasons.group_by("case_id").agg(reasons=pl.col("sentence").str.join(between))
        return self.top.drop("tied").join(reasons, on="case_id", maintain_order="left")


def store_run(workspace: Workspace, run: MergedRun) -> str:
    """Returns its id."""
    graph, run_id = run.merged.graph, secrets.token_hex(6)
    tables = {"paths": graph.edges, "steps": graph.activities, "returns": run.merged.returns}
    shortcuts = [
        {
            **dict(zip(("source", "target"), map(link_name, one.link), strict=True)),
            "skipped": list(map(link_name, one.skipped)),
            "cases": one.cases,
        }
        for one in graph.shortcuts
    ]
    entry = asdict(run.entry) | {"id": run_id, "stored_at": datetime.now(UTC).isoformat()}
    workspace.mark_format()
    with staged(workspace.root) as staging:
        (folder := staging / "run").mkdir()
        for name, table in (tables | {"top": run.top, "reasons": run.reasons}).items():
            table.write_parquet(folder / f"{name}.parquet")
        facts = {"entry": entry, "shortcuts": shortcuts, "has_times": run.merged.has_times}
        (folder / "run.json").write_text(json.dumps(facts))
        save_events(folder, run.log, {})
        publish(folder, workspace.run_folder(run_id))
    return run_id


def open_run(workspace: Workspace, run_id: str) -> MergedRun:
    if not workspace.has_run(run_id):
        raise InputError("That result is not in this workspace. Run its command again.")
    folder = workspace.run_folder(run_id)

    def table(name: str) -> pl.DataFrame:
        return pl.read_parquet(folder / f"{name}.parquet", glob=False)

    try:
        saved, entry = json.loads((folder / "run.json").read_text()), _entry(folder)
        shortcuts = tuple(
            Shortcut(
                link_of(row), tuple(step or Marker.END for step in row["skipped"]), row["cases"]
            )
            for row in saved["shortcuts"]
        )
        graph = ProcessGraph(entry.n_cases, table("steps"), table("paths"), shortcuts=shortcuts)
        merged = MergedGraph(graph, table("returns"), saved["has_times"])
        return MergedRun(entry, merged, load_events(folder)[0], table("top"), table("reasons"))
    except (OSError, ValueError, KeyError, TypeError, pl.exceptions.PolarsError) as error:
        raise InputError("The stored result is damaged. Run its command again.") from error


def run_entries(workspace: Workspace) -> list[RunEntry]:
    """The newest first."""
    found = [_entry(path.parent) for path in workspace.root.glob("merged/*/run.json")]
    return sorted(found, key=lambda entry: entry.stored_at, reverse=True)


def delete_run(workspace: Workspace, run_id: str) -> None:
    if workspace.has_run(run_id):
        with staged(workspace.root) as staging:
            workspace.run_folder(run_id).rename(staging / "deleted")


def _entry(folder: Path) -> RunEntry:
    saved = json.loads((folder / "run.json").read_text())["entry"]
    return RunEntry(**saved | {"notices": tuple(saved["notices"])})
