"""What format 1 left unrecorded: how its results were laid out, and each sample's result."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from .contents import Layout, Look, Section
from .manifest import SectionOutline, TableOutline

_ALL = 200_000
_CASE: dict[str, Look] = {"Score": "score", "Source row": "digits"}
_FIRST_HITS = "First 10 hits of each rule"
# A table's name, with its layout, the rows that are printed, and its looks.
_Tables = dict[str, tuple[Layout, int, dict[str, Look]]]
_FACTS: tuple[Layout, int, dict[str, Look]] = ("facts", _ALL, {})
_PRINTED: tuple[Layout, int, dict[str, Look]] = ("rows", _ALL, {})
_UNPRINTED: tuple[Layout, int, dict[str, Look]] = ("rows", 0, {})
_ONE_CASE: _Tables = {
    "The case": ("facts", _ALL, _CASE),
    "Rule hits": _PRINTED,
    "Steps": ("rows", 500, _CASE),
    "Steps with all columns": _UNPRINTED,
    "Review history": _PRINTED,
}
_SECTIONS: dict[str, _Tables] = {
    "Summary": {"Summary": _FACTS},
    "Source and reconciliation": {
        **dict.fromkeys(("Source files", "Query", "Reconciliation"), _PRINTED),
        "Reading": _FACTS,
        "Rows set aside": ("rows", 20, {"Row": "digits"}),
    },
    "Scope": {"Scope": _FACTS, "Filters": _PRINTED},
    "Process maps": {"Activities": _UNPRINTED, "Paths": _UNPRINTED},
    "Ranking": {
        "Method": ("facts", _ALL, {"Seed": "digits"}),
        "Top of the ranking": ("rows", 200, _CASE),
    },
    "Key items": {
        "Key items": ("cards", _ALL, _CASE),
        **dict.fromkeys(("Steps of key items", "Other reviewed cases"), _UNPRINTED),
        "Review history": _UNPRINTED,
    },
    "Rules": {"Rules": _PRINTED, _FIRST_HITS: _PRINTED, "Rule hits": _PRINTED},
    "Benford's law": {
        "Benford's law": ("rows", _ALL, {"Mean absolute deviation": "deviation"}),
        **dict.fromkeys(("First digit", "First two digits"), _UNPRINTED),
    },
}


def format_1_outline(results: Any) -> tuple[SectionOutline, ...]:
    held, stated = results["tables"], results["statements"]
    sections, with_maps = _SECTIONS, "Process maps"
    if "The case" in held:
        basis = ("Source and reconciliation", "Scope", "Ranking")
        sections, with_maps = {"The case": _ONE_CASE} | {t: sections[t] for t in basis}, "The case"
    elif _FIRST_HITS in held:
        sections = sections | {"Rules": sections["Rules"] | {"Rule hits": _UNPRINTED}}
    samples = {t: _sample_tables(t, held) for t in stated if re.fullmatch(r"Sample( \d+)?", t)}
    outline = (
        SectionOutline(
            title=title,
            tables=tuple(_held(tables, held)),
            maps=tuple(results["maps"]) if title == with_maps else (),
        )
        for title, tables in (sections | samples | {"Re-performance": {"Versions": _FACTS}}).items()
    )
    return tuple(section for section in outline if section.tables or section.title in stated)


def in_format_1(recomputed: Sequence[Section], recorded: Sequence[Section]) -> Iterator[Section]:
    """Format 1 gave a sample's result only in its conclusion, so it is left out if that agrees."""
    conclusions = {section.title: "".join(section.statements[:1]) for section in recorded}
    for section in recomputed:
        said = ("Result", _result_in(conclusions.get(section.title, "")))
        tables = (
            replace(table, rows=table.rows[1:], total=table.total - 1)
            if table.layout == "facts" and table.rows[:1] == [said]
            else table
            for table in section.tables
        )
        yield replace(section, tables=tuple(tables))


def _result_in(conclusion: str) -> str | None:
    if conclusion.startswith("No conclusion yet: "):
        return "No conclusion yet"
    side = re.search(r", which is (within|above) the tolerable ", conclusion)
    return side and f"{side[1].capitalize()} the tolerable error"


def _sample_tables(title: str, held: Any) -> _Tables:
    shares = (item for item in held.get(f"{title} plan", ()) if item.startswith("Coverage by "))
    return {
        f"{title} plan": ("facts", _ALL, {**dict.fromkeys(shares, "share"), "Seed": "digits"}),
        f"{title} population": _PRINTED,
        f"{title} evaluation": _FACTS,
        f"{title} cases": ("rows", 300, {}),
        f"{title} zero and negative": ("rows", 20, {}),
        f"{title} entries": _UNPRINTED,
    }


def _held(tables: _Tables, held: Any) -> Iterator[TableOutline]:
    for name, (layout, printed, looks) in tables.items():
        if name in held:
            total = len(held[name]) if len(held[name]) < _ALL else None
            yield TableOutline(name=name, total=total, printed=printed, layout=layout, looks=looks)
