"""Where a recorded HTML report differs from the one that the recomputed figures give."""

from collections import defaultdict
from collections.abc import Iterator
from html.parser import HTMLParser

from ..formatting import shortened
from .compare_values import ABSENT, mismatch


def report_differences(recorded: bytes, recomputed: bytes) -> Iterator[str]:
    """Every byte counts: a style can hide a figure too."""
    if recorded == recomputed:
        return
    theirs, ours = _Texts(recorded).texts, _Texts(recomputed).texts
    for place in ours | theirs:
        found, wanted = theirs.get(place, []), ours.get(place, [])
        for at in range(max(len(found), len(wanted))):
            one, other = (each[at] if at < len(each) else ABSENT for each in (found, wanted))
            if one != other:
                yield mismatch(place, one, other)
                if len(found) != len(wanted):  # all that follows has moved
                    break
    if theirs == ours:
        lines = zip(recorded.splitlines(), recomputed.splitlines(), strict=False)
        line = next((n for n, (a, b) in enumerate(lines, start=1) if a != b), None)
        yield f"Its markup was changed, {f'first in line {line}' if line else 'at its end'}."


class _Texts(HTMLParser):
    """A page's texts, by the headings that a reader would find them under."""

    def __init__(self, page: bytes) -> None:
        super().__init__()
        self.texts: dict[str, list[str]] = defaultdict(list)
        self._tag = self._section = self._part = self._row = ""
        self._columns: list[str] = []
        self._column = -1
        self.feed(page.decode(errors="replace").replace("<![", "<!"))  # which the parser refuses
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._tag = "heading of a column" if ("scope", "col") in attrs else tag
        if tag in ("tr", "table"):
            self._row, self._column = "", -1
        if tag == "table":
            self._columns = []
        if tag == "td":
            self._column += 1

    def handle_data(self, data: str) -> None:
        if not (text := data.strip()):
            return
        if self._tag == "h2":
            self._section, self._part = shortened(text), ""
        elif self._tag == "h3":
            self._part = shortened(text)
        elif self._tag == "heading of a column":
            self._columns.append(shortened(text))
        place = [self._section or "Head", self._part]
        if self._tag in ("td", "th"):
            self._row = self._row or shortened(text)
            place += [self._row, *self._columns[self._column : self._column + 1]]
        self.texts[" › ".join(filter(None, place))].append(text)
