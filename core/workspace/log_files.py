"""A log and its import report as one folder of Parquet and JSON."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import polars as pl

from ..log import EventLog
from ..reading.report import ImportReport
from ..reading.settings import ReadSettings
from ..roles import Roles

_REPORT_TABLES = ("set_aside", "unreadable", "sample")
_REPORT_SETTINGS = ("asked", "settled")


def save_log(folder: Path, log: EventLog, report: ImportReport) -> None:
    for name in _REPORT_TABLES:
        _write(folder, name, getattr(report, name))
    names = (field.name for field in fields(report) if field.name not in _REPORT_TABLES)
    account = {name: getattr(report, name) for name in names}
    account |= {name: account[name].to_dict() for name in _REPORT_SETTINGS}
    save_events(folder, log, {"report": account})


def load_log(folder: Path) -> tuple[EventLog, ImportReport]:
    log, saved = load_events(folder)
    account = _with_tuples(saved["report"])
    account |= {name: ReadSettings.from_dict(account[name]) for name in _REPORT_SETTINGS}
    account |= {name: _read(folder, name) for name in _REPORT_TABLES}
    return log, ImportReport(**account)


def save_events(folder: Path, log: EventLog, also: dict[str, Any]) -> None:
    _write(folder, "events", log.events)
    _write(folder, "attributes", log.attributes)
    _write(folder, "cases", log.case_ids.to_frame())
    if log.fixed_amounts is not None:
        _write(folder, "amounts", log.fixed_amounts)
    names = {"activities": log.activities, "resources": log.resources, "roles": asdict(log.roles)}
    (folder / "log.json").write_text(json.dumps(names | also))


def load_events(folder: Path) -> tuple[EventLog, dict[str, Any]]:
    """With what was also saved."""
    saved = json.loads((folder / "log.json").read_text())
    log = EventLog(
        events=_read(folder, "events"),
        attributes=_read(folder, "attributes"),
        case_ids=_read(folder, "cases").to_series(),
        activities=tuple(saved["activities"]),
        resources=tuple(saved["resources"]),
        roles=Roles(**_with_tuples(saved["roles"])),
        fixed_amounts=_read(folder, "amounts") if (folder / "amounts.parquet").exists() else None,
    )
    return log, saved


def _write(folder: Path, name: str, table: pl.DataFrame) -> None:
    table.write_parquet(folder / f"{name}.parquet", compression="lz4")


def _read(folder: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet(folder / f"{name}.parquet", glob=False).rechunk()


def _with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {
        key: tuple(value) if isinstance(value, list) else value for key, value in values.items()
    }
