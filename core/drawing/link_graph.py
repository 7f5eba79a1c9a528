"""One group of linked cases: each shared value, with arrows to the cases that have it."""

import polars as pl

from ..features.labels import case_labels
from ..formatting import counted, shortened
from ..log import EventLog
from ..scoring.behaviour.links import Links
from .diagram import Arrow, Box, Diagram
from .style import BLUES, ORANGES

MOST_TIES = 80


def link_graph(log: EventLog, links: Links, group: int) -> Diagram:
    """A case's key is its position in the log."""
    ties = links.ties.filter(group=group).with_columns(sharing=pl.len().over("column", "value"))
    shown = ties.sort("sharing", descending=True, maintain_order=True).head(MOST_TIES)
    values = shown.select("column", "value", "sharing").unique(maintain_order=True)
    boxes = [
        Box(
            (column, value),
            shortened(value, 40),
            figure=shortened(column, 30),
            tooltip=(shortened(value, 200), f"{shortened(column)} of {counted(sharing, 'case')}"),
            fill=ORANGES[0],
            selectable=False,
        )
        for column, value, sharing in values.rows()
    ]
    cases = shown["case"].unique(maintain_order=True)
    for case in cases:
        is_finding = bool(log.roles.label and case_labels(log)[case] == 1)
        boxes.append(
            Box(
                case,
                f"Case {shortened(log.case_ids[case], 40)}",
                figure="labelled yes" if is_finding else "",
                fill=ORANGES[2] if is_finding else BLUES[0],
            )
        )
    arrows = tuple(
        Arrow((column, value), case, selectable=False)
        for column, value, case in shown.select("column", "value", "case").rows()
    )
    caption = f"Group {group}: {counted(ties['case'].n_unique(), 'case')}."
    if shown.height < ties.height:
        caption += f" Showing {len(cases)} of them, and {shown.height} of {ties.height:,} links."
    return Diagram(tuple(boxes), arrows, f"{caption} Click a case to open it.", across=True)
