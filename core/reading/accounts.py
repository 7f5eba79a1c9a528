"""Performers that are no person: placeholders, and the accounts of programs."""

import polars as pl

_PLACEHOLDER = r"none|null|n/?a|nan|unknown|undefined|unassigned|anonymous|invalid|empty"
_PROGRAM = (
    r"system|sys|batch|auto|automatic|automated|automation|robot|bot|rpa|daemon|cron|scheduler"
    r"|svc|service account|interface|workflow|background|api|edi|sapsys|ddic"
)


def guess_system_accounts(performers: tuple[str, ...]) -> tuple[str, ...]:
    """
    >>> guess_system_accounts(("NONE", "WF-BATCH", "batch_00", "Abbot", "user_01"))
    ('NONE', 'WF-BATCH', 'batch_00')
    """
    names = pl.Series(performers, dtype=pl.String)
    words = names.str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}/?]+", " ").str.strip_chars()
    pattern = rf"^({_PLACEHOLDER}|\?*)$|(^|[ \d])({_PROGRAM})(user|job)?([ \d]|$)"
    return tuple(names.filter(words.str.contains(pattern)))
