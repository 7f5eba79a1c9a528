"""One activity or path of a map: its cases, their figures, and the filter that keeps them."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from .amounts import amount_totals, totals_in_words
from .arrays import Floats, Ints, Mask
from .conditions.condition import Condition
from .conditions.on_the_map import condition_of
from .drawing.map_labels import Row, heading, times
from .errors import InputError
from .features.labels import case_labels
from .formatting import counted, duration, listed, percent, quoted
from .log import EventLog
from .memo import per_log
from .mining.dfg import directly_follows
from .mining.graph import Marker, ProcessGraph, Subject, link_place


@dataclass(frozen=True, eq=False)
class MapPart:
    title: str
    condition: Condition
    cases: Ints  # positions in the log: exactly those that `condition` keeps
    facts: tuple[str, ...]


@per_log
def map_part(log: EventLog, subject: Subject) -> MapPart | None:
    """None if no case of this log has the activity or takes the path."""
    row = figures_of(directly_follows(log), subject)
    if row is None:
        return None
    title, condition = meaning_of(subject)
    has = condition.cases(log)
    facts = [*_own_facts(log, subject, row), *_case_facts(log, has)]
    return MapPart(title, condition, np.flatnonzero(has), tuple(facts))


def meaning_of(subject: Subject) -> tuple[str, Condition]:
    match subject:
        case Marker.START, str(name):
            title = f"Starts with {heading(name)}"
        case str(name), Marker.END:
            title = f"Ends with {heading(name)}"
        case _:
            title = heading(subject)
    return title, condition_of(subject)


def figures_of(graph: ProcessGraph, subject: Subject) -> Row | None:
    if isinstance(subject, str):
        table, place = graph.activities, graph.activities["activity"].index_of(subject)
    else:
        table, place = graph.links, link_place(graph.links, subject)
    return None if place is None else table.row(place, named=True)


def _own_facts(log: EventLog, subject: Subject, row: Row) -> list[str]:
    facts = times(row)
    if row["count"] > row["cases"]:
        facts.insert(0, f"Occurs {counted(row['count'], 'time')}, as some cases repeat it")
    for shortcut in directly_follows(log).shortcuts:
        if shortcut.link == subject:
            steps = listed((quoted(heading(step)) for step in shortcut.skipped), "and")
            lacks = "that step" if len(shortcut.skipped) == 1 else "one or more of them"
            facts.append(f"Goes past {steps}. Cases that lack {lacks}: {shortcut.cases:,}")
    return facts


def _case_facts(log: EventLog, has: Mask) -> list[str]:
    """The cases beside all others."""
    facts = []
    if log.has_amounts and (totals := amount_totals(log, has)):
        facts.append(f"Amount of these cases: {totals_in_words(totals)}")
    if log.has_times and (own := _median_duration(log.case_durations[has])):
        others = _median_duration(log.case_durations[~has])
        facts.append(f"Median case: {own}" + (f"; other cases {others}" if others else ""))
    with suppress(InputError):  # the log has no usable label
        labels = case_labels(log)
        if own := _share_labelled(labels[has]):
            others = _share_labelled(labels[~has])
            facts.append(f"Labelled yes: {own}" + (f"; other cases {others}" if others else ""))
    return facts


def _median_duration(seconds: Floats) -> str:
    known = seconds[~np.isnan(seconds)]
    return duration(float(np.median(known))) if len(known) else ""


def _share_labelled(labels: Floats) -> str:
    yes, known = int((labels == 1).sum()), int((labels >= 0).sum())
    return f"{yes:,} of {known:,} ({percent(yes / known)})" if known else ""
