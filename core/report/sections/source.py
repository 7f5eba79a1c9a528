"""What was read, what became of each row, and which cases are in scope."""

from typing import Any

import polars as pl

from ...amounts import amount_totals, cases_with_varying_amount
from ...formatting import counted, listed, quoted
from ...mining.overview import summarize
from ...reading.quality import quality_findings
from ...reading.report import ROLE_TITLES, ImportReport
from ..contents import Section, Table, by_currency
from ..work import Work

_PRINTED = 20
_SETTING_TITLES = {
    "ignore": "Columns left out",
    "case_amount": "Amount of a case that has several",
    "lifecycle": "Lifecycle rows",
    "system_accounts": "Performers that are no person",
}


def source_section(work: Work) -> Section:
    recipe, report = work.recipe, work.report
    files = [("Log", file) for file in recipe.files] + [
        ("Case table", recipe.case_table),
        ("Labels", recipe.labelling.file),
        ("Model", recipe.model),
    ]
    hashes = pl.DataFrame(
        {"File": file.name, "Used as": role, "Bytes": file.size, "SHA-256": file.sha256}
        for role, file in files
        if file
    )
    tables = [
        Table.of("Source files", hashes),
        Table.of("Reconciliation", _reconciliation(report), worded=["Part"]),
        _reading(report),
    ]
    statements = [
        "Every row of the source is accounted for below. Its sums add up the amount column row by "
        "row, as a control total; everywhere else a case's amount counts once."
        if work.whole.has_amounts
        else "Every row of the source is accounted for below."
    ]
    origins = [(file.name, file.origin.split("\n")) for _, file in files if file and file.origin]
    statements += [lines[0] for _, lines in origins]
    sql = [{"File": name, "SQL": line.rstrip()} for name, lines in origins for line in lines[1:]]
    if sql:
        tables.insert(1, Table.of("Query", pl.DataFrame(sql)))
    if varying := cases_with_varying_amount(work.whole):
        statements.append(
            f"The amount varies within {counted(varying, 'case')}. The rule for a case's amount "
            f"is “{work.whole.roles.case_amount}”."
        )
    if recipe.case is None:  # these quote other cases
        statements += [*report.notices, *(one.sentence for one in quality_findings(work.whole))]
        aside = report.set_aside.select(File="file", Row="row", Reason="reason")
        tables.append(
            Table.of(
                "Rows set aside",
                aside,
                printed=_PRINTED,
                looks={"Row": "digits"},
                worded=["Reason"],
            )
        )
    return Section("Source and reconciliation", tuple(statements), tuple(tables))


def scope_section(work: Work) -> Section:
    summary, filters = summarize(work.log), work.recipe.scope_filters
    facts = {
        "Cases": summary.cases,
        "Events": summary.events,
        "Activities": summary.activities,
        "Variants": summary.variants,
        "Period": summary.period_in_words() if summary.first_time else None,
        **by_currency("Amount", summary.total_amount),
    }
    if not filters:
        statement = "No filter was applied: every case of the source is in scope."
        return Section("Scope", (statement,), (Table.of_facts("Scope", facts, worded=["Period"]),))
    facts |= {"Cases before the filters": work.whole.n_cases}
    facts |= by_currency("Amount before the filters", amount_totals(work.whole))
    left = {"Filter": list(map(str, filters)), "Leaves": list(map(str, work.scoped.remainders))}
    return Section(
        "Scope",
        ("Each filter works on what the one before it left. Rules see every step of a case.",),
        (
            Table.of_facts("Scope", facts, worded=["Period"]),
            Table.of("Filters", pl.DataFrame(left), worded=left),
        ),
    )


def _reconciliation(report: ImportReport) -> pl.DataFrame:
    parts = {
        "used": report.rows_used,
        "folded": report.rows_folded,
        "set aside": report.rows_set_aside,
        "read": report.rows_read,
    }
    table: dict[str, Any] = {"Part": report.reconciliation()[:, 0], "Rows": list(parts.values())}
    for currency in report.amount_sums.get("read", {}):
        sums = [float(report.amount_sums[part].get(currency, 0)) for part in parts]
        table[f"Sum of amounts {currency}".rstrip()] = sums
    return pl.DataFrame(table)


def _reading(report: ImportReport) -> Table:
    columns = {
        f"Column: {role.lower()}": ", ".join(names)
        for role, names in report.columns_by_role.items()
    }
    facts: dict[str, object] = {}
    for name, value in vars(report.settled).items():
        if value and name not in ROLE_TITLES:
            title = _SETTING_TITLES.get(name, name.replace("_", " ").capitalize())
            facts[title] = (
                listed(map(quoted, value), most=100) if isinstance(value, tuple) else value
            )
    facts |= {name.capitalize(): words for name, words in report.conventions.items()}
    return Table.of_facts("Reading", {**columns, **facts}, worded=facts)
