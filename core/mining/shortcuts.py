"""Paths by which a few cases get past a usual step. Frequency alone would hide them."""

from itertools import islice

import numpy as np
import polars as pl

from ..log import EventLog
from .graph import Link, Marker, Node, Shortcut

Candidates = tuple[tuple[Link, tuple[Node, ...]], ...]  # each with the steps that it skips

_LONGEST_SKIP = 3  # steps
_RARER_THAN_USUAL = 4  # times; a step that more cases pass by is optional, not skipped
_MOST_CHECKED = 500  # the most frequent candidates; no map has room for more


def find_shortcuts(log: EventLog, counts: dict[Link, int]) -> tuple[Shortcut, ...]:
    candidates = shortcut_candidates(counts)
    return shortcuts_of(candidates, cases_lacking(log, candidates)) if candidates else ()


def shortcut_candidates(counts: dict[Link, int]) -> Candidates:
    """`counts` has the log's links, most frequent first."""
    usual_next: dict[Node, Node] = {}
    usual_previous: dict[Node, Node] = {}
    for source, target in counts:
        if source != target:
            usual_next.setdefault(source, target)
            usual_previous.setdefault(target, source)
    routes = ((link, _usual_route(link, usual_next, usual_previous, counts)) for link in counts)
    return tuple(islice((found for found in routes if found[1]), _MOST_CHECKED))


def shortcuts_of(candidates: Candidates, lacking: pl.DataFrame) -> tuple[Shortcut, ...]:
    """`lacking` has the `cases_lacking` of a log, or of each of its partitions."""
    totals = lacking.group_by("place").sum().sort("case", "place", descending=[True, False])
    found = ((candidates[place], cases) for place, cases in totals.rows())
    return tuple(Shortcut(link, skipped, cases) for (link, skipped), cases in found)


def _usual_route(
    link: Link,
    usual_next: dict[Node, Node],
    usual_previous: dict[Node, Node],
    counts: dict[Link, int],
) -> tuple[Node, ...]:
    """The steps on a much busier way between the link's ends; none if there is no such way."""
    source, target = link
    busy = _RARER_THAN_USUAL * counts[link]
    if source == target:
        return ()
    before = usual_previous[target]
    if before != source and min(counts.get((source, before), 0), counts[before, target]) >= busy:
        return (before,)
    route = [source]
    while len(route) <= _LONGEST_SKIP:
        step = usual_next.get(route[-1], target)
        if step in (*route, target) or counts[route[-1], step] < busy:
            break
        route.append(step)
        if counts.get((step, target), 0) >= busy:
            return tuple(route[1:])
    return ()


def cases_lacking(log: EventLog, candidates: Candidates) -> pl.DataFrame:
    """Each candidate's place, with the cases that skip a step and do not just move it."""
    nodes: list[Node] = [*log.activities, *Marker]
    code, size = {node: place for place, node in enumerate(nodes)}, len(nodes)
    wanted = pl.DataFrame(
        [
            (place, code[source] * size + code[target], code.get(step, -1))
            for place, ((source, target), skipped) in enumerate(candidates)
            for step in skipped
            if source in code and target in code  # a partition may lack any activity
        ],
        schema={"place": pl.Int64, "link": pl.Int64, "step": pl.Int32},
        orient="row",
    )
    last = log.bounds[1:] - 1
    arrivals = np.roll(log.activity, 1).astype(np.int64)
    arrivals[log.bounds[:-1]] = code[Marker.START]
    arrivals *= size
    arrivals += log.activity
    exits = log.activity[last].astype(np.int64) * size + code[Marker.END]
    taken = pl.concat(
        pl.DataFrame({"link": links, "case": cases})
        .filter(np.isin(links, wanted["link"].to_numpy()))
        .join(wanted, on="link")
        for links, cases in ((arrivals, log.case), (exits, log.case[last]))
    )
    # A step that the log lacks is -1, which lands on a marker's code and so is never done.
    due = taken["case"].cast(pl.Int64) * size + taken["step"]
    done = pl.Series(log.case.astype(np.int64) * size + log.activity)
    is_done = due.is_in(done.filter(done.is_in(due.implode())).implode())
    return taken.filter(~is_done).group_by("place").agg(pl.col("case").n_unique())
