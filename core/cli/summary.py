"""`casetrail summary`."""

from typing import Annotated

import typer

from ..amounts import totals_in_words
from ..formatting import duration, listed, shortened
from ..log import EventLog
from ..mining.overview import summarize
from ..partitioned.account import Account
from ..partitioned.log import PartitionedLog
from ..partitioned.summary import merged_findings, merged_summary
from ..reading.quality import quality_findings
from ..reading.report import ImportReport
from ..reading.sources import Source
from .cluster import reads_log_anywhere
from .options import Request
from .output import say, say_json


@reads_log_anywhere
def command(
    log: EventLog | PartitionedLog,
    report: ImportReport | Account,
    request: Request,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON.")] = False,
) -> None:
    if isinstance(log, EventLog):
        summary, findings = summarize(log), quality_findings(log)
    else:
        summary, findings = merged_summary(log), merged_findings(log)
    sources = [*request.sources, *([Source.of(request.cases)] if request.cases else [])]
    files = [{"name": source.name, "sha256": source.sha256()} for source in sources]
    rows = report.row_counts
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
