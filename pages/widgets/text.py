"""Keeping users' text as text. Labels, captions, alerts and metrics all render Markdown."""

import re

from core.formatting import one_line

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Streamlit links addresses and swaps :codes: and arrows even after escapes. An invisible word
# joiner breaks those patterns up.
_REWRITTEN = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)|(?<=[<>~-])(?=[-=>])", re.IGNORECASE)


def plain(text: str) -> str:
    """Markdown that shows exactly `text`. Pass anything that may hold a name from the log."""
    return _PUNCTUATION.sub(r"\\\1", _REWRITTEN.sub("\u2060", one_line(text)))
