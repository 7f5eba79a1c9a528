"""What the verdicts changed, in sentences that anyone can check by counting cases."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Ints, Mask
from ...features.feature import Feature
from ...features.measures import Column
from ...features.statements import statement
from ...formatting import counted, listed, quoted
from ..ranking import Ranking
from ..scorer import REASON_KINDS
from .profiles import STEPS, profiles_of

MOST_LESSONS = 3
_LEAST_LEAD = 0.15  # in the share of key items, for a trait to be worth a sentence
_SAME_LESSON = 0.7  # the correlation from which two traits pick much the same cases


@dataclass(frozen=True, eq=False)
class _Trait:
    words: str
    holds: Mask  # for the reviewed cases, then the next ones now, then the next ones at first


def lessons(ranking: Ranking, cases: Ints, is_key: Mask, now: Ints, at_first: Ints) -> list[str]:
    """`now` and `at_first` are the next cases with and without the verdicts on `cases`."""
    new = len(np.setdiff1d(now, at_first))
    if not new:
        return []
    told: list[Mask] = []
    sentences = [
        f"After {counted(len(cases), 'verdict')}, {new} of the top {len(now)} cases left to "
        f"review would not be there without learning."
    ]
    traits = _traits(ranking, np.concatenate([cases, now, at_first]), is_key)
    weighed = [(_weight(trait, is_key), trait) for trait in traits]
    for weight, trait in sorted(weighed, key=lambda each: -each[0]):
        if weight <= 0 or len(told) == MOST_LESSONS:
            break
        if all(abs(np.corrcoef(trait.holds, other)[0, 1]) < _SAME_LESSON for other in told):
            told.append(trait.holds)
            sentences.append(_lesson(trait, is_key))
    return sentences


def resemblance(ranking: Ranking, case: int, key_item: int) -> str | None:
    """Where both cases lie well out on the same side of the usual, if anywhere."""
    profiles = profiles_of(ranking)
    features, columns = profiles.encoding.features, profiles.encoding.columns
    own, other = profiles.at(np.array([case, key_item]))[:, : len(features)]
    shared = np.where(own * other > 0, np.minimum(abs(own), abs(other)) - abs(own - other) / 2, 0)
    facts: list[str] = []
    for place in np.argsort(-shared, kind="stable")[: np.count_nonzero(shared >= STEPS)].tolist():
        here, there = columns[place][[case, key_item]].astype(float)
        if len(facts) < 2 and not np.isnan(here + there):
            feature = features[place]
            theirs = "there too" if here == there else f"{feature.show(there)} there"
            facts.append(f"{_said(feature, here)} ({theirs})")
    name = quoted(ranking.log.case_ids[key_item])
    return f"Resembles key item {name}: {listed(facts)}." if facts else None


def _traits(ranking: Ranking, cases: Ints, is_key: Mask) -> Iterator[_Trait]:
    for kind, has_it in ranking.reason_kinds().items():
        yield _Trait(f"has the reason {quoted(REASON_KINDS[kind])}", has_it[cases])
    encoding = profiles_of(ranking).encoding
    for feature, column in zip(encoding.features, encoding.columns, strict=True):
        yield from _cuts(feature, column[cases], is_key)


def _cuts(feature: Feature, values: Column, is_key: Mask) -> Iterator[_Trait]:
    if feature.unit == "flag":
        yield from (_Trait(_said(feature, value), values == value) for value in (1, 0))
        return
    reviewed = values[: len(is_key)]
    groups = (np.sort(reviewed[group & ~np.isnan(reviewed)]) for group in (is_key, ~is_key))
    # Near the ends of the key items' values, and of the others'.
    ends = [
        float(group[place])
        for group in groups
        if len(group)
        for place in (len(group) // 8, -1 - len(group) // 8)
    ]
    is_count = feature.unit == "count"
    for cut in sorted({_as_shown(feature, value) for value in ends}):
        said = _said(feature, cut)
        if cut == 0 and is_count:
            yield _Trait(said, values == 0)
            yield _Trait(f"{_said(feature, 1)}, or more", values >= 1)
        else:
            yield _Trait(f"{said}, or more", values >= cut)
            yield _Trait(f"{said}, or {'fewer' if is_count else 'less'}", values <= cut)


def _said(feature: Feature, value: float) -> str:
    said = statement(feature, value)
    return said[0].lower() + said[1:]


def _as_shown(feature: Feature, value: float) -> float:
    """A number near `value` that `feature.show` writes exactly, so that the counts stay true."""
    if feature.unit == "seconds":
        unit = next((size for size in (86400, 3600, 60) if abs(value) >= size), 1)
        return float(round(value / unit) * unit)
    if feature.unit == "count":
        return value
    return round(float(f"{value:.2g}"), 2) if feature.unit == "amount" else float(f"{value:.2g}")


def _counts(trait: _Trait, is_key: Mask) -> tuple[int, int, int, int]:
    """Of the cases with the trait: key items, reviewed ones, next ones now and at first."""
    reviewed, upcoming = trait.holds[: len(is_key)], trait.holds[len(is_key) :]
    now, at_first = upcoming.reshape(2, -1).sum(axis=1).tolist()
    return int((reviewed & is_key).sum()), int(reviewed.sum()), now, at_first


def _weight(trait: _Trait, is_key: Mask) -> float:
    """Above 0 only where the queue moved the way in which the verdicts point."""
    keys, reviewed, now, at_first = _counts(trait, is_key)
    if reviewed < 2 or (0 < is_key.sum() < len(is_key) == reviewed):
        return 0
    others = len(is_key) - reviewed
    lead = keys / reviewed - ((is_key.sum() - keys) / others if others else 0.5)
    if abs(lead) < _LEAST_LEAD:
        return 0
    moved = (now - at_first) / np.sqrt(now + at_first + 1)
    return float(lead * moved * reviewed * (others + 1))


def _lesson(trait: _Trait, is_key: Mask) -> str:
    keys, reviewed, now, at_first = _counts(trait, is_key)
    others = len(is_key) - reviewed
    against = f", against {is_key.sum() - keys:,} of {counted(others, 'other')}" if others else ""
    return (
        f"Moved {'up' if now > at_first else 'down'}: {trait.words}. "
        f"Key items so far: {keys:,} of {reviewed:,} such cases{against}. "
        f"In the top {(len(trait.holds) - len(is_key)) // 2}: {now} now, {at_first} before."
    )
