"""Small logs written out by hand."""

from datetime import datetime, timedelta

import polars as pl

from core.reading.assemble import assemble
from core.roles import Roles

MONDAY = datetime(2024, 1, 1, 9)


def log_of(*traces):
    """One case a trace, with ids 1, 2, ...; each case starts a day later, each step an hour."""
    rows = [
        {"case": str(n + 1), "activity": step, "time": MONDAY + timedelta(days=n, hours=position)}
        for n, trace in enumerate(traces)
        for position, step in enumerate(trace)
    ]
    return log_from(rows)


def log_from(rows, **roles):
    """Rows are dicts of `case`, `activity`, `time`, `start`, `resource`, `amount` and others."""
    table = pl.DataFrame(rows, infer_schema_length=None)
    own = {"case", "activity", "time", "time_offset", "start", "resource", "amount", "unfinished"}
    events = table.select(name for name in table.columns if name in own)
    return assemble(events, table.drop(events.columns), Roles(**roles))


def traces_of(log):
    """Case id -> its activities in order."""
    return {
        case_id: [log.activities[code] for code in log.activity[log.case_events(index)]]
        for index, case_id in enumerate(log.case_ids)
    }


def payments(amounts, **columns):
    """One step a case, with ids 1, 2, ... and one value of each column."""
    rows = {"case": [str(n + 1) for n in range(len(amounts))], "activity": "Pay"}
    rows["amount"] = pl.Series(list(amounts), dtype=pl.Float64)
    rows |= {name: list(values) for name, values in columns.items()}
    return log_from(rows, currency="currency" if "currency" in columns else None)
