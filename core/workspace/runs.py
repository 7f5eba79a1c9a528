"""Rankings that were looked at: how to open each again, and its scores as they were then."""

import hashlib
import json
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import polars as pl

from ..analysis import Analysis
from ..formatting import quoted
from ..scoring.methods import METHODS
from ..scoring.ranking import Ranking
from .files import publish, staged
from .store import Workspace

_RELEASE = version("casetrail")


@dataclass(frozen=True, kw_only=True)
class Run:
    id: str
    at: str  # ISO 8601, in UTC
    release: str
    description: str
    n_cases: int
    address: dict[str, str]  # the query that opens it in the dashboard


def store_run(
    workspace: Workspace, log_id: str, analysis: Analysis, ranking: Ranking, address: dict[str, str]
) -> None:
    """Once for each analysis and release."""
    run_id = hashlib.sha256(repr((analysis, _RELEASE)).encode()).hexdigest()[:12]
    if (target := _folder(workspace, log_id) / run_id).exists():
        return
    parts = [METHODS[analysis.method].title, *(f"scope: {one}" for one in analysis.scope)]
    parts += [f"the saved model {quoted(analysis.model.card.name)}"] if analysis.model else []
    parts += [f"fitted on: {one}" for one in analysis.fit_on]
    run = Run(
        id=run_id,
        at=datetime.now(UTC).isoformat(),
        release=_RELEASE,
        description="; ".join(parts),
        n_cases=ranking.log.n_cases,
        address=address,
    )
    scores = {"case_id": ranking.log.case_ids, "rank": ranking.ranks, "score": ranking.scores}
    with staged(workspace.root) as folder:
        (folder / "run").mkdir()
        (folder / "run" / "run.json").write_text(json.dumps(asdict(run)))
        pl.DataFrame(scores).write_parquet(folder / "run" / "scores.parquet")
        publish(folder / "run", target)


def past_runs(workspace: Workspace, log_id: str) -> list[Run]:
    """The newest first."""
    paths = _folder(workspace, log_id).glob("*/run.json")
    runs = (Run(**json.loads(path.read_text()) | {"id": path.parent.name}) for path in paths)
    return sorted(runs, key=lambda run: run.at, reverse=True)


def run_scores(workspace: Workspace, log_id: str, run: Run) -> pl.DataFrame:
    path = _folder(workspace, log_id) / run.id / "scores.parquet"
    return pl.read_parquet(path, glob=False).sort("rank")


def _folder(workspace: Workspace, log_id: str) -> Path:
    return workspace.log_folder(log_id) / "runs"
