"""Performers that are no person: placeholders, and the accounts of programs."""

import polars as pl

from ..log import NOBODY, EventLog
from ..periods import DAY

_PLACEHOLDER = r"none|null|n/?a|nan|unknown|undefined|unassigned|anonymous|invalid|empty"
_PROGRAM = (
    r"system|sys|batch|auto|automatic|automated|automation|robot|bot|rpa|daemon|cron|scheduler"
    r"|svc|service account|interface|workflow|background|api|edi|sapsys|ddic"
)


def guess_system_accounts(log: EventLog) -> tuple[str, ...]:
    return tuple(sorted({*named_as_systems(log.resources), *_never_resting(log)}))


def _never_resting(log: EventLog) -> list[str]:
    """Busy performers who work at every hour and on nearly every day, where others do not."""
    if log.n_events < 24:  # one for each hour
        return []
    step = max(1, log.n_events // 300_000)
    events = log.events.gather_every(step).filter(pl.col("resource") != NOBODY).drop_nulls("time")
    micros = pl.col("time").to_physical()
    days = events.select((micros // DAY).n_unique()).item()
    performers = events.group_by("resource").agg(
        share=pl.len() / events.height,
        hours=pl.col("time").dt.hour().n_unique(),
        weekdays=pl.col("time").dt.weekday().n_unique(),
        days=(micros // DAY).n_unique(),
        span=(micros.max() - micros.min()) // DAY,
    )
    restless = performers.filter(pl.col("span") >= 28, hours=24, weekdays=7)
    if restless.height * 10 > performers.height:
        return []
    busy = restless.filter(pl.col("share") >= 0.05, pl.col("days") >= 0.9 * days)
    return [log.resources[code] for code in busy["resource"]]


def named_as_systems(performers: tuple[str, ...]) -> tuple[str, ...]:
    """
    >>> named_as_systems(("NONE", "WF-BATCH", "batch_00", "Abbot", "user_01"))
    ('NONE', 'WF-BATCH', 'batch_00')
    """
    names = pl.Series(performers, dtype=pl.String)
    words = names.str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}/?]+", " ").str.strip_chars()
    pattern = rf"^({_PLACEHOLDER}|\?*)$|(^|[ \d])({_PROGRAM})(user|job)?([ \d]|$)"
    return tuple(names.filter(words.str.contains(pattern)))
