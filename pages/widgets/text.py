"""Keeping users' text as text. Labels, captions, alerts and metrics all render Markdown."""

import re

from core.formatting import money, one_line

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Streamlit links addresses and swaps :codes: and arrows even after escapes. An invisible word
# joiner breaks those patterns up.
_REWRITTEN = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)|(?<=[<>~-])(?=[-=>])", re.IGNORECASE)

_OPTION = r"--[a-z][a-z-]*"
_NAMES_OR_OPTIONS = re.compile(
    r"(?P<name>“[^”]*”)"
    rf"| \({_OPTION}\)"
    rf"|(?:,? or)? with {_OPTION}(?:(?:,| and) {_OPTION})*"
    rf"|(?<=\.) {_OPTION} [^.“]*\."
    r"|(?<!\S)--(?P<setting>[a-z][a-z-]*)"
)


def plain(text: str) -> str:
    """Markdown that shows exactly `text`. Pass anything that may hold a name from the log."""
    return _PUNCTUATION.sub(r"\\\1", _REWRITTEN.sub("\u2060", one_line(text)))


def money_in_column(value: float, currency: str) -> str:
    """With cents even where there are none, so that the digits of a column line up."""
    figure = money(value)
    cents = ".00" if re.fullmatch(r"-?[\d,]+", figure) else ""
    return money(value, currency).replace(figure, figure + cents, 1)


def plain_message(message: object) -> str:
    """`plain`, for an error or a notice that the command line shows too."""
    return plain(without_options(str(message)))


def without_options(message: str) -> str:
    """A message of the command line's, for people who have none. Quoted names stay as they are."""
    if "the command casetrail" in message:  # only a command can do it, so its options are needed
        return message
    return _NAMES_OR_OPTIONS.sub(
        lambda found: found["name"] or (found["setting"] or "").replace("-", " "), message
    )
