"""`casetrail summary`."""

from typing import Annotated

import typer

from ..amounts import totals_in_words
from ..formatting import duration, listed, shortened
from ..log import EventLog
from ..mining.overview import summarize
from ..reading.quality import quality_findings
from ..reading.report import ImportReport
from ..reading.sources import Source
from .options import Request, reads_log
from .output import say, say_json


@reads_log
def command(
    log: EventLog,
    report: ImportReport,
    request: Request,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON.")] = False,
) -> None:
    summary = summarize(log)
    findings = quality_findings(log)
    sources = [Source.of(path) for path in (*request.paths, request.cases) if path]
    files = [{"name": source.name, "sha256": source.sha256()} for source in sources]
    rows = {
        "rows_read": report.rows_read,
        "rows_used": report.rows_used,
        "rows_folded": report.rows_folded,
        "rows_set_aside": report.rows_set_aside,
    }
    if as_json:
        account = {
            "amount_column_sums": report.amount_sums,
            "unreadable_values": report.unreadable.height,
            "cases_without_events": len(report.cases_without_events),
            "quality": {finding.kind: finding.count for finding in findings},
            "files": files,
        }
        say_json(summary.to_dict() | rows | account)
        return
    lines = {
        "Cases": f"{summary.cases:,}",
        "Events": f"{summary.events:,}",
        "Activities": f"{summary.activities:,}",
        "Variants": f"{summary.variants:,}",
        "Period": summary.period_in_words(),
        "Median duration": duration(summary.median_seconds),
        "Total amount": totals_in_words(summary.total_amount),
        "Starts with": _most_common(summary.start_activities),
        "Ends with": _most_common(summary.end_activities),
    } | {name.replace("_", " ").capitalize(): f"{count:,}" for name, count in rows.items()}
    for title, value in (*lines.items(), *(("SHA-256", file["sha256"]) for file in files)):
        say(f"{title:<17}{value}")
    for finding in findings:
        say(f"{'Data quality':<17}{finding.sentence}")


def _most_common(counts: dict[str, int]) -> str:
    return listed((f"{shortened(name)} ({count:,})" for name, count in counts.items()), most=3)
