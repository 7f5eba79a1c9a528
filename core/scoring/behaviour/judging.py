"""Each of an entity's events, judged on what came before it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any

import numpy as np
import polars as pl

from ...arrays import Floats
from ...log import EventLog
from ...progress import stop_if_cancelled
from ...side_by_side import each
from .entities import as_names, entity_rows, is_performer, part_of_day
from .running import Memory, Timeline
from .signatures import LEAST_HISTORY, SHORT_HALF_LIFE, signature

FLAGGED = 4.0  # the score from which an event is out of line; for an amount, the band's edge
_SPIKE = (3.3, 4.3)  # deviations over which an amount turns from ordinary into a spike
FAR_APART = 2.0  # a distance between the signatures past this counts like a spike
_ALERTNESS = 4.0  # one recent spike is nearly as alarming as several
_CHANCE = 1.0  # the surprise over all habits on an ordinary day; twice that beside an amount
_ODDITY_HALF_LIFE, _LONGEST_RUN = 2.0, 4.0
_SECOND = 1e6


@dataclass(frozen=True, eq=False)
class Judged:
    """`rows` are `entity_rows` with their `score`. The other tables point into them by `row`."""

    rows: pl.DataFrame
    amounts: pl.DataFrame
    paces: pl.DataFrame
    habits: dict[str, pl.DataFrame]  # by "hour", "activity" or "column NAME"


def judge(
    log: EventLog, column: str, habits: tuple[str, ...], memory: Memory, after: float = -np.inf
) -> Judged:
    """Events later than `after` continue from `memory`, which is brought up to date.

    It knows the future of the others, so they are judged on this log's earlier events alone.
    """
    rows = entity_rows(log, column).with_row_index("row")
    cut = int(np.searchsorted(rows["time"].to_numpy(), after, side="right"))
    later = _judged(log, column, habits, rows[cut:], memory)
    if not cut:
        return later
    early = _judged(log, column, habits, rows[:cut], Memory())
    return Judged(
        pl.concat([early.rows, later.rows]),
        pl.concat([early.amounts, later.amounts]),
        pl.concat([early.paces, later.paces]),
        {name: pl.concat([table, later.habits[name]]) for name, table in early.habits.items()},
    )


def _judged(
    log: EventLog, column: str, habits: tuple[str, ...], rows: pl.DataFrame, memory: Memory
) -> Judged:
    def of_each_row(table: pl.DataFrame, values: Floats) -> Floats:
        placed = np.zeros(rows.height)
        placed[table["row"].to_numpy() - int(rows["row"].head(1).sum())] = values
        return placed

    parts: list[Callable[[], Any]] = [  # each has its own names in `memory`
        lambda: dict(_habits(log, column, habits, rows, memory)),
        *(partial(part, rows, memory) for part in (_paces, _amounts)),
    ]
    by_habit, paces, amounts = each(call, parts, rows=rows.height)
    surprise = np.zeros(rows.height)
    for table in (paces, *by_habit.values()):
        surprise += of_each_row(table, table["surprise"].to_numpy())
    # The short-term signature of habits: one oddity is chance, and a run of them is not.
    oddity, own = np.minimum(_beyond(surprise, 2 * _CHANCE), 2), Timeline.of(rows, "entity")
    lately = memory.earlier("oddities", own, oddity, half_life=_ODDITY_HALF_LIFE)
    run = np.clip(lately, 0, _LONGEST_RUN) * np.minimum(surprise, 1)
    chance = _CHANCE * (1 + of_each_row(amounts, np.ones(amounts.height)))
    of_amount = of_each_row(amounts, amounts["points"].to_numpy())
    of_habits = _beyond(surprise + run, chance)
    score = np.round(of_amount + of_habits, 6)
    rows = rows.with_columns(score=score, of_amount=of_amount, of_habits=of_habits, run=run)
    return Judged(rows, amounts, paces, by_habit)


def _beyond(surprise: Floats, chance: Floats | float) -> Floats:
    """What exceeds chance, with a soft corner so that ordinary events keep an order."""
    return np.asarray(np.logaddexp(0, 3 * (surprise - chance)) / 3)


def _amounts(rows: pl.DataFrame, memory: Memory) -> pl.DataFrame:
    """Each currency has its own signatures, and so have its credits."""
    rows = rows.filter(pl.col("amount").is_finite() & (pl.col("amount") != 0))
    amount = rows["amount"].to_numpy()
    sides = as_names(pl.Series(["debit", "credit"])).gather((amount < 0).astype(np.int8))
    rows = rows.with_columns(side=sides)
    own = Timeline.of(rows, "entity", "currency", "side")
    found = signature(
        memory, "amount", np.log(np.abs(amount)), own, Timeline.of(rows, "currency", "side")
    )
    spike = np.interp(found.deviation, _SPIKE, (0, 1)) * found.is_own
    spikes = memory.earlier("amount spikes", own, spike, half_life=SHORT_HALF_LIFE)
    distance = np.where(found.is_own, (found.recent - found.level) / found.spread, np.nan)
    alarm = -np.expm1(-_ALERTNESS * (np.maximum(spikes, 0) + np.fmax(distance - FAR_APART, 0)))
    # After a spike every amount deserves a look: an ordinary one rises to about 3 points.
    raised = alarm * (1 + 0.7 * np.maximum(3 - found.deviation, 0))
    sign = np.sign(amount)
    return rows.select("row", "amount", "currency").with_columns(
        history=found.history,
        typical=sign * np.exp(found.level),
        recent=sign * np.exp(found.recent),
        limit=sign * np.exp(found.level + FLAGGED * found.spread),
        distance=distance,
        deviation=found.deviation,
        spikes=spikes,
        raised=raised,
        points=np.maximum(found.deviation + raised, 0),
    )


def _paces(rows: pl.DataFrame, memory: Memory) -> pl.DataFrame:
    """How soon each case follows the entity's previous one."""
    rows = rows.filter("opens").select("row", "time", "entity")
    previous = memory.previous_time("last case", Timeline.of(rows, "entity"))
    gaps = pl.Series((rows["time"].to_numpy() - previous) / _SECOND)
    rows = rows.with_columns(gap=gaps).filter(gaps.is_not_nan())
    speed = -np.log1p(rows["gap"].to_numpy())
    found = signature(memory, "pace", speed, Timeline.of(rows, "entity"), Timeline.of(rows))
    return rows.select("row", "gap").with_columns(
        history=found.history,
        typical=np.expm1(-found.level),
        recent=np.expm1(-found.recent),
        # Short gaps thin out exponentially on this scale, so a spread is a factor of e.
        surprise=np.maximum(found.deviation, 0) / np.log(10),
    )


def _habits(
    log: EventLog, column: str, habits: tuple[str, ...], rows: pl.DataFrame, memory: Memory
) -> Iterator[tuple[str, pl.DataFrame]]:
    """A performer owns every step. Anyone else answers only for how a case opens."""
    if is_performer(log, column):
        steps = as_names(pl.Series(log.activities)).gather(log.activity[rows["event"].to_numpy()])
        yield "activity", _habit("activity", rows, steps, memory)
    else:
        rows = rows.filter("opens")
        for name in habits:
            values = as_names(log.attributes[name].gather(rows["event"]))
            yield f"column {name}", _habit(f"column {name}", rows, values, memory)
    yield "hour", _habit("hour", rows, part_of_day(rows), memory)


def _habit(name: str, rows: pl.DataFrame, values: pl.Series, memory: Memory) -> pl.DataFrame:
    """How rare each value is for its entity, beyond how rare its values usually are."""
    stop_if_cancelled()
    rows = rows.select("row", "time", "entity", value=values).drop_nulls("value")
    every = np.ones(rows.height, dtype=bool)

    def count(part: str, line: Timeline) -> Floats:
        return memory.earlier(f"{name} {part}", line, every)

    own, everyone = Timeline.of(rows, "entity"), Timeline.of(rows)
    history, same = count("history", own), count("same", Timeline.of(rows, "entity", "value"))
    crowd, crowd_same = count("peers", everyone), count("peers same", Timeline.of(rows, "value"))
    # A value that nobody has had is as likely as such values have been: in a reference, always.
    novel = memory.earlier(f"{name} peers new", everyone, crowd_same == 0)
    share = np.maximum(crowd_same, novel + 1) / (crowd + 1)
    is_own = history >= LEAST_HISTORY
    # Witten and Bell: the more often it has tried something new, the more it leans on its peers.
    variety = np.maximum(memory.earlier(f"{name} new", own, same == 0), 1)
    own_share = (same + variety * share) / (history + variety)
    rarity = -np.log10(np.where(is_own, own_share, share))
    usual = memory.earlier(f"{name} rarity", own, rarity) / np.maximum(history, 1)
    crowd_usual = memory.earlier(f"{name} peers rarity", everyone, rarity) / np.maximum(crowd, 1)
    return rows.select("row", pl.col("value").cast(pl.String)).with_columns(
        history=history,
        same=np.where(is_own, same, crowd_same),
        of=np.where(is_own, history, crowd),
        surprise=np.maximum(rarity - np.where(is_own, usual, crowd_usual), 0),
    )
