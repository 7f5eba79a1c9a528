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
    tables = {
        "events": log.events,
        "attributes": log.attributes,
        "cases": log.case_ids.to_frame(),
    } | {name: getattr(report, name) for name in _REPORT_TABLES}
    for name, table in tables.items():
        table.write_parquet(folder / f"{name}.parquet", compression="lz4")
    account = {f.name: getattr(report, f.name) for f in fields(report) if f.name not in tables}
    account |= {name: account[name].to_dict() for name in _REPORT_SETTINGS}
    names = {"activities": log.activities, "resources": log.resources, "roles": asdict(log.roles)}
    (folder / "log.json").write_text(json.dumps(names | {"report": account}))


def load_log(folder: Path) -> tuple[EventLog, ImportReport]:
    def table(name: str) -> pl.DataFrame:
        return pl.read_parquet(folder / f"{name}.parquet", glob=False).rechunk()

    saved = json.loads((folder / "log.json").read_text())
    log = EventLog(
        events=table("events"),
        attributes=table("attributes"),
        case_ids=table("cases").to_series(),
        activities=tuple(saved["activities"]),
        resources=tuple(saved["resources"]),
        roles=Roles(**_with_tuples(saved["roles"])),
    )
    account = _with_tuples(saved["report"])
    account |= {name: ReadSettings.from_dict(account[name]) for name in _REPORT_SETTINGS}
    account |= {name: table(name) for name in _REPORT_TABLES}
    return log, ImportReport(**account)


def _with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {
        key: tuple(value) if isinstance(value, list) else value for key, value in values.items()
    }
