"""Drawn samples and the errors found in them, stored with their log.

Files are only ever added: a sample that was drawn stays on record, and importing a colleague's
workspace merges their results with ours.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

import polars as pl

from ..audit.sampling.evaluation import check_errors
from ..audit.sampling.plan import Method, SamplePlan
from ..audit.sampling.sample import PARTS, Sample
from ..conditions.filtering import Filters
from ..conditions.vocabulary import filters_as_toml, parse_filters
from ..errors import InputError
from .files import publish, staged
from .history import Standing, Standings
from .store import StoredLog, Workspace
from .verdicts import Verdicts


@dataclass(frozen=True, kw_only=True)
class SampleEntry:
    """What is known of a stored sample without opening its population."""

    id: str
    plan: SamplePlan
    scope: str  # the filters that it was drawn under, as TOML; empty for the whole log
    interval: float | None
    drawn_at: str
    drawn_by: str

    @property
    def filters(self) -> Filters:
        return parse_filters(self.scope.encode()) if self.scope else ()


@dataclass(frozen=True, kw_only=True)
class Result:
    """What examining one case showed."""

    case_id: str
    error: float | None  # None withdraws an earlier result
    reviewer: str
    at: str


def key_items(standings: Standings) -> tuple[str, ...]:
    return tuple(case_id for case_id, standing in standings.items() if standing.is_key_item)


class Samples:
    """The samples of one stored log."""

    def __init__(self, workspace: Workspace, stored: StoredLog) -> None:
        self._root = workspace.root
        self._folder = workspace.log_folder(stored.id) / "samples"
        self._verdicts = Verdicts(workspace, stored)

    def key_items(self) -> tuple[str, ...]:
        """For a new plan: the review's key items as they stand now."""
        return key_items(self._verdicts.standings())

    def add(self, sample: Sample, *, scope: Filters = (), drawn_by: str = "") -> SampleEntry:
        """Storing the same sample again changes nothing, and keeps its results."""
        filters = filters_as_toml(scope) if scope else ""
        content = json.dumps([asdict(sample.plan), filters, sample.fingerprint])
        entry = SampleEntry(
            id=sha256(content.encode()).hexdigest()[:12],
            plan=sample.plan,
            scope=filters,
            interval=sample.interval,
            drawn_at=datetime.now(UTC).isoformat(),
            drawn_by=drawn_by,
        )
        with staged(self._root) as folder:
            (built := folder / "sample").mkdir()
            (built / "sample.json").write_text(json.dumps(asdict(entry)))
            sample.cases.cast({"part": pl.String}).write_parquet(built / "cases.parquet")
            publish(built, self._folder / entry.id)
        return _entry(self._folder / entry.id)

    def entries(self) -> list[SampleEntry]:
        """Newest first."""
        found = (_entry(path.parent) for path in self._folder.glob("*/sample.json"))
        return sorted(found, key=lambda entry: entry.drawn_at, reverse=True)

    def open(self, entry: SampleEntry) -> Sample:
        """The sample with its frozen population."""
        return _sample(self._folder / entry.id, entry)

    def record(
        self, entry: SampleEntry, errors: Mapping[str, float | None], *, reviewer: str = ""
    ) -> None:
        """Takes the place of earlier results on these cases. `None` withdraws one."""
        given = {case: None if error is None else float(error) for case, error in errors.items()}
        check_errors(self.open(entry), {case_id: error or 0 for case_id, error in given.items()})
        # A clock that was set back must not put a correction before what it corrects.
        last = (datetime.fromisoformat(result.at) for result in self.history(entry)[-1:])
        moment = max([datetime.now(UTC), *(time + timedelta(microseconds=1) for time in last)])
        at = moment.isoformat(timespec="microseconds")
        results = [Result(case_id=c, error=e, reviewer=reviewer, at=at) for c, e in given.items()]
        with staged(self._root) as folder:
            (folder / "results").write_text(json.dumps(list(map(asdict, results))))
            publish(folder / "results", self._folder / entry.id / f"results-{uuid4().hex}.json")

    def history(self, entry: SampleEntry) -> list[Result]:
        """Every result that was entered, oldest first."""
        paths = sorted((self._folder / entry.id).glob("results-*.json"))
        results = (Result(**saved) for path in paths for saved in json.loads(path.read_text()))
        return sorted(results, key=lambda result: result.at)

    def errors(self, entry: SampleEntry) -> dict[str, float]:
        """For `evaluate_sample`: each case's latest result, entered here or as an outcome."""
        selected = set(self.open(entry).selected["case_id"])
        results = self.history(entry) + [
            result
            for case_id, standing in self._verdicts.standings().items()
            if case_id in selected and (result := _outcome(standing, entry.plan.method))
        ]
        results.sort(key=lambda result: datetime.fromisoformat(result.at))
        latest = {result.case_id: result.error for result in results}
        return {case_id: error for case_id, error in latest.items() if error is not None}


def _outcome(standing: Standing, method: Method) -> Result | None:
    last = standing.follow_up
    if last is None or standing.outcome is None:
        return None
    if standing.outcome == "cleared":
        error: float | None = 0.0
    elif method == "attribute":
        error = 1.0 if standing.outcome == "confirmed" else None
    else:
        error = last.error_amount
    if error is None:
        return None
    return Result(case_id=last.case_id, error=error, reviewer=last.reviewer, at=last.at)


def _entry(folder: Path) -> SampleEntry:
    saved = json.loads((folder / "sample.json").read_text())
    return SampleEntry(**saved | {"id": folder.name, "plan": SamplePlan(**saved["plan"])})


@lru_cache(maxsize=2)
def _sample(folder: Path, entry: SampleEntry) -> Sample:
    try:
        cases = pl.read_parquet(folder / "cases.parquet", glob=False).cast({"part": PARTS})
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(
            "The stored copy of this sample is damaged. Restore the workspace from an export."
        ) from error
    return Sample(plan=entry.plan, cases=cases, interval=entry.interval)
