"""Bytes to text."""

import codecs
import math

from charset_normalizer import from_bytes

from ...errors import ChoiceNeededError, InputError
from ...formatting import quoted
from ..sources import Source

# In order of preference. Code pages cannot be told apart, so only the most common is assumed.
_ASSUMED = ["utf_8", "utf_16", "cp1252"]
_MOST_CHAOS = 0.2
_SAMPLE_BYTES = 32 << 20
ENCODINGS = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
    "utf-16-le": "Unicode, two bytes a letter",
}


def encoding_of(source: Source) -> str:
    sample = source.head(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:  # end on a whole character
        sample = sample[: sample.rfind(b"\n") + 1].removesuffix(b"\n" * (b"\0" in sample[:9]))
    matches = from_bytes(
        sample, cp_isolation=_ASSUMED, threshold=math.inf, preemptive_behaviour=False
    )
    # Valid Unicode is no accident, however odd its text. A code page has to give likely text.
    likely = [m.encoding for m in matches if m.encoding != "cp1252" or m.chaos < _MOST_CHAOS]
    if not likely:
        raise _ask("The file's text encoding cannot be told from its content.")
    return min(likely, key=_ASSUMED.index)


def decoded(source: Source, encoding: str, limit: int = -1) -> str:
    """The text of the file, or of its first `limit` bytes."""
    try:
        b"-".decode(encoding, errors="ignore")
    except (LookupError, ValueError) as error:
        raise InputError(
            f"There is no encoding named {quoted(encoding)}. Try --encoding utf-8 or cp1252."
        ) from error
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(source.head(limit), limit < 0)
    except UnicodeError as error:
        raise _ask(f"Part of the file is not text in the encoding {encoding}.") from error
    return text.removeprefix("\ufeff")


def _ask(problem: str) -> ChoiceNeededError:
    return ChoiceNeededError(problem, setting="encoding", choices=ENCODINGS)
