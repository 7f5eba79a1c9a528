"""The account of an import: where every row went, and what was settled on the way."""

from dataclasses import dataclass, replace

import polars as pl

from ..formatting import counted, listed, money, quoted
from .settings import ReadSettings

ROLE_TITLES = {
    "case": "Case id",
    "activity": "Activity",
    "steps": "Step dates",
    "timestamp": "Time",
    "start": "Start time",
    "resource": "Performer",
    "amount": "Amount",
    "currency": "Currency",
    "transition": "Lifecycle",
    "label": "Label",
    "outcomes": "Outcomes",
    "entities": "Parties",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class ImportReport:
    """`rows_read` is `rows_used` + `rows_folded` + `rows_set_aside`. Empty rows do not count."""

    files: tuple[str, ...]
    rows_read: int
    rows_used: int
    rows_folded: int
    set_aside: pl.DataFrame  # `file`, `row`, `reason`, then the row's cells
    unreadable: pl.DataFrame  # `file`, `row`, `column`, `value`: cells that were left empty
    amount_sums: dict[str, dict[str, float]]  # read, used, folded, set aside -> currency -> sum
    cases_without_events: tuple[str, ...]
    asked: ReadSettings
    settled: ReadSettings  # with every guess filled in
    conventions: dict[str, str]  # date format, time zone and decimal mark, in words
    sample: pl.DataFrame  # the first rows, as the file has them
    notices: tuple[str, ...]

    @property
    def rows_set_aside(self) -> int:
        return self.set_aside.height

    @property
    def row_counts(self) -> dict[str, int]:
        names = ("rows_read", "rows_used", "rows_folded", "rows_set_aside")
        return {name: getattr(self, name) for name in names}

    @property
    def columns_by_role(self) -> dict[str, tuple[str, ...]]:
        """The roles that have a column, by their titles."""
        values = {title: getattr(self.settled, role) for role, title in ROLE_TITLES.items()}
        return {title: (v,) if isinstance(v, str) else v for title, v in values.items() if v}

    @property
    def mapping(self) -> ReadSettings:
        """The settings to reuse on a later export.

        What was not found, and the lists that grow with new columns and accounts, are guessed
        afresh unless the user set them.
        """
        afresh = ("outcomes", "entities", "system_accounts", "sheet")
        found = {k: v for k, v in self.settled.to_dict().items() if v and k not in afresh}
        return replace(self.asked, **found)

    def reconciliation(self) -> pl.DataFrame:
        """The rows, and the sum of the amount column, by what became of them."""
        rows = {
            "used": ("Used as steps", self.rows_used),
            "folded": ("Folded into another step", self.rows_folded),
            "set aside": ("Set aside", self.rows_set_aside),
            "read": ("Read from the file", self.rows_read),
        }
        table = {" ": [title for title, _ in rows.values()]}
        table["Rows"] = [f"{count:,}" for _, count in rows.values()]
        for currency in self.amount_sums.get("read", {}):
            sums = [money(self.amount_sums[part].get(currency, 0)) for part in rows]
            table[f"Sum of amounts {currency}".rstrip()] = sums
        return pl.DataFrame(table)

    def roles_in_words(self) -> str:
        roles = self.columns_by_role.items()
        return "; ".join(f"{title.lower()} {listed(map(quoted, names))}" for title, names in roles)


def loss_notices(
    set_aside: pl.DataFrame, unreadable: pl.DataFrame, cases_without_events: tuple[str, ...]
) -> list[str]:
    notices = []
    for (reason,), rows in set_aside.group_by("reason", maintain_order=True):
        notices.append(f"{counted(rows.height, 'row')} set aside ({_rows(rows)}): {reason}.")
    for (column,), rows in unreadable.group_by("column", maintain_order=True):
        notices.append(
            f"{counted(rows.height, 'unreadable value')} in {quoted(str(column))} left empty "
            f"({_rows(rows)}), such as {quoted(rows['value'][0])}."
        )
    if cases_without_events:
        names = listed(map(quoted, cases_without_events), most=3)
        notices.append(f"{counted(len(cases_without_events), 'case')} with no events: {names}.")
    return notices


def _rows(rows: pl.DataFrame) -> str:
    return ("row " if rows.height == 1 else "rows ") + listed(map(str, rows["row"]), most=3)
