"""People as boxes, and the cases that they pass on as arrows."""

import polars as pl

from ..formatting import counted, duration, percent, quoted, shortened
from ..log import EventLog
from ..mining.people import handover_table, people_by_steps
from .diagram import Arrow, Box, Diagram
from .style import BLUES, ORANGES

USUAL_PAIRS, MOST_PAIRS = 25, 150


def handovers_around(log: EventLog, person: str | None) -> pl.DataFrame:
    """The rows of `handover_table` from or to this person, or all of them."""
    table = handover_table(log)
    if person is None:
        return table
    return table.filter((pl.col("source") == person) | (pl.col("target") == person))


def handover_graph(
    log: EventLog, *, pairs: int = USUAL_PAIRS, person: str | None = None
) -> Diagram:
    """The most frequent pairs of giver and taker, of all or of those that include `person`."""
    table, people = handovers_around(log, person), people_by_steps(log)
    shown = table.head(min(pairs, MOST_PAIRS))
    names = pl.concat([shown["source"], shown["target"]])
    boxes = [
        Box(
            name,
            name,
            figure=counted(steps, "step"),
            tooltip=(shortened(name, 200), counted(steps, "step")),
            fill=ORANGES[1] if name == person else BLUES[0],
        )
        for name, steps in people.filter(pl.col("performer").is_in(names.implode())).rows()
    ]
    arrows = [
        Arrow(
            row["source"],
            row["target"],
            label=f"{row['count']:,}",
            tooltip=(
                f"{shortened(row['source'])} → {shortened(row['target'])}",
                f"{counted(row['count'], 'handover')} in {counted(row['cases'], 'case')}",
                *([] if wait is None else [f"Median wait: {duration(wait)}"]),
            ),
            width=0.8 + 3 * (row["count"] / shown["count"][0]) ** 0.5,
        )
        for row, wait in zip(shown.to_dicts(), shown["median_wait"], strict=True)
    ]
    caption = (
        f"Showing {len(boxes):,} of {counted(people.height, 'person', 'people')}, and "
        f"{shown.height:,} of {counted(table.height, 'pair')}"
        f"{'' if person is None else f' that include {quoted(person)}'}."
    )
    if hidden := int(table["count"].slice(shown.height).sum()):
        share = percent(hidden / int(table["count"].sum()))
        caption += f" Hidden: the less frequent pairs, with {share} of these handovers."
    return Diagram(tuple(boxes), tuple(arrows), f"{caption} Arrows count handovers.", across=True)
