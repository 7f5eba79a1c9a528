"""Association rules: what goes with findings, and what nearly always holds but not for all."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...arrays import Ints, Mask
from ...errors import InputError
from ...features.encoding import encode_cases
from ...features.labels import case_labels
from ...intervals import wilson_interval
from ...log import EventLog
from ...memo import per_log
from .rates import deal
from .traits import Trait, limits_of

if TYPE_CHECKING:
    import pandas as pd

Bits = NDArray[np.uint64]  # one bit a case

SUPPORT = 0.01
CONFIDENCE = 0.98
MOST_RULES = 50
MOST_TRAITS = 160
SAMPLE_SIZE = 5000

_LEAST_CASES = 5
_LEAST_LIFT = 1.2
# Not lift, which cannot be high for a step that most cases have, such as an approval.
_LEAST_CONVICTION = 3  # how many times rarer the exceptions are than among all cases
_BEAM = 60
_LEAST_GAIN = 1.05  # from one more trait
_BANDS = (0.25, 0.5, 0.75, 0.95, 0.99, 0.998)
_PAIRS_A_TRAIT = 100
_SAME_CASES = 0.8  # rules that share this much of their cases say the same
_MEASURED = ("wait", "steps", "distinct", "people")  # these would only restate the route
_SHARED = {"if": pl.String, "then": pl.String, "cases": pl.Int64}
_FIGURES = dict.fromkeys(("support", "confidence", "lift"), pl.Float64)
_TESTED = {"test_cases": pl.Int64, "test_findings": pl.Int64}


@dataclass(frozen=True, eq=False)
class Rules:
    """`support` is the share of cases with both sides; `cases` counts those with the first."""

    log: EventLog
    findings_table: pl.DataFrame  # counted on the training cases, then on the test cases
    strong_table: pl.DataFrame
    covered: tuple[Bits, ...]  # for each row of `findings_table`
    broken: tuple[Bits, ...]  # for each row of `strong_table`
    notices: tuple[str, ...]

    @property
    def with_findings(self) -> "pd.DataFrame":
        """Combinations that go with findings, the surest first."""
        return self.findings_table.to_pandas()

    @property
    def strong(self) -> "pd.DataFrame":
        """Rules that few cases break, the simplest and most telling first."""
        return self.strong_table.to_pandas()

    def breaking(self, rule: int) -> list[str]:
        """The ids of the cases that break the rule in this row of `strong`."""
        return self.log.case_ids.gather(self.positions(self.broken[rule])).to_list()

    def positions(self, cases: Bits) -> Ints:
        return np.flatnonzero(np.unpackbits(cases.view(np.uint8)))


@per_log
def association_rules(
    log: EventLog, *, support: float = SUPPORT, confidence: float = CONFIDENCE, seed: int = 0
) -> Rules:
    """Both limits are for strong rules. Those about findings need a label and 5 findings each."""
    if not (0 <= support <= 1 and 0 < confidence <= 1):
        raise InputError(
            "Give support and confidence as shares from 0 to 1, such as 0.01 and 0.98."
        )
    items, notices = _Items.of(log)
    strong, broken = _strong(items, log.n_cases, support, confidence, seed)
    try:
        found, covered = _with_findings(items, log, seed) if log.roles.label else ([], [])
    except InputError as error:  # a label that cannot be read does not spoil the strong rules
        found, covered = [], []
        notices.append(str(error))
    if log.n_cases > SAMPLE_SIZE:
        notices.append(
            f"Strong rules are sought in a seeded sample of {SAMPLE_SIZE:,} cases, then counted "
            f"on all {log.n_cases:,}."
        )
    return Rules(
        log,
        pl.DataFrame(found, schema={**_SHARED, **_FIGURES, **_TESTED}, orient="row"),
        pl.DataFrame(strong, schema={**_SHARED, **_FIGURES, "breaks": pl.Int64}, orient="row"),
        tuple(covered),
        tuple(broken),
        tuple(notices),
    )


@dataclass(frozen=True, eq=False)
class _Items:
    traits: list[Trait]
    bits: Bits  # traits by cases
    is_known: Mask  # for all cases: a blank breaks no rule
    differ: Mask  # traits by traits: whether they are about different things

    @classmethod
    def of(cls, log: EventLog) -> tuple["_Items", list[str]]:
        encoding, found = encode_cases(log), []
        for feature, column in zip(encoding.features, encoding.columns, strict=True):
            if feature.kind in _MEASURED:
                continue
            bands = () if feature.unit in ("count", "flag") else _BANDS
            for limit in limits_of(feature, column, bands).tolist():
                for trait in (Trait(feature, limit, True), Trait(feature, limit, False)):
                    found.append((trait, _packed(trait.holds(column)), not np.isnan(column).any()))
        notices = []
        if len(found) > MOST_TRAITS:
            notices.append(f"Of {len(found):,} traits, only {MOST_TRAITS} are used.")
            found.sort(
                key=lambda item: (
                    item[0].feature.kind not in ("amount", "duration"),
                    abs(_count(item[1]) - log.n_cases / 2),
                )
            )
            del found[MOST_TRAITS:]
        traits, topics = [item[0] for item in found], np.array([item[0].topic for item in found])
        bits = np.array([item[1] for item in found], dtype=np.uint64)
        bits = bits.reshape(len(found), -(-log.n_cases // 64))
        is_known = np.array([item[2] for item in found], dtype=bool)
        return cls(traits, bits, is_known, topics[:, None] != topics), notices

    def cases(self, combination: tuple[int, ...]) -> Bits:
        return np.asarray(np.bitwise_and.reduce(self.bits[list(combination)]))

    def words(self, combination: tuple[int, ...]) -> str:
        return ", and ".join(str(self.traits[item]) for item in combination)


def _with_findings(items: _Items, log: EventLog, seed: int) -> tuple[list[Any], list[Bits]]:
    """Up to three traits, each of which must make the lower end of the rate's interval rise."""
    labels, is_test = case_labels(log), deal(log.n_cases, seed) == 0
    known, yes, test_known, test_yes = (
        _packed(part & which)
        for part in (~is_test, is_test)
        for which in (~np.isnan(labels), labels == 1)
    )
    overall = _count(yes) / max(_count(known), 1)
    sureness: dict[tuple[int, ...], float] = {(): overall}
    beam: list[tuple[int, ...]] = [()]
    for length in (1, 2, 3):
        for start in beam:
            within = items.bits & items.cases(start)
            hits = _count(within & yes)
            low, _ = wilson_interval(hits, _count(within & known))
            # Two traits may each say nothing alone, so every single one goes on.
            rises = (low > sureness[start] * _LEAST_GAIN) | (length == 1)
            is_new = items.differ[list(start)].all(axis=0)
            for item in np.flatnonzero(rises & is_new & (hits >= _LEAST_CASES)).tolist():
                sureness[tuple(sorted((*start, item)))] = float(low[item])
        beam = sorted((c for c in sureness if len(c) == length), key=lambda c: -sureness[c])
        beam = beam if length == 1 else beam[:_BEAM]
    rows, covered = list[Any](), list[Bits]()
    for combination in sorted(sureness, key=lambda c: (-sureness[c], len(c))):
        if len(rows) == MOST_RULES or sureness[combination] <= overall * _LEAST_LIFT:
            break
        cases = items.cases(combination)
        parts = (
            part for size in range(len(combination)) for part in combinations(combination, size)
        )
        simpler = max(sureness.get(part, 0) for part in parts)
        if sureness[combination] > simpler * _LEAST_GAIN and not _repeats(cases, covered):
            hits, size = _count(cases & yes), _count(cases & known)
            figures = hits / _count(known), hits / size, hits / size / overall
            tested = _count(cases & test_known), _count(cases & test_yes)
            rows.append((items.words(combination), "A finding", size, *figures, *tested))
            covered.append(cases)
    return rows, covered


def _strong(
    items: _Items, n_cases: int, support: float, confidence: float, seed: int
) -> tuple[list[Any], list[Bits]]:
    found = []
    for combination, then in _candidates(items, n_cases, support, confidence, seed):
        cases = items.cases(combination)
        size, hits = _count(cases), _count(cases & items.bits[then])
        usual = _count(items.bits[then]) / n_cases
        convinces = _LEAST_CONVICTION * (1 - hits / size) <= 1 - usual
        is_strong = hits >= max(support * n_cases, _LEAST_CASES) and convinces
        if is_strong and confidence <= hits / size < 1:
            found.append((combination, then, size, hits, hits / size / usual))
    # "Paid, so approved" reads better than "not approved, so not paid", which says the same.
    found.sort(
        key=lambda rule: (
            len(rule[0]) + sum(not items.traits[item].is_above for item in (*rule[0], rule[1])),
            -rule[3] * np.log(rule[4]),  # the evidence that it is no accident
        )
    )
    rows, broken = list[Any](), list[Bits]()
    for combination, then, size, hits, lift in found:
        breaks = items.cases(combination) & ~items.bits[then]
        if len(rows) == MOST_RULES:
            break
        if all((breaks & ~earlier).any() for earlier in broken):  # or it brings no new case
            sides = items.words(combination), items.words((then,))
            rows.append((*sides, size, hits / n_cases, hits / size, lift, size - hits))
            broken.append(breaks)
    return rows, broken


def _candidates(
    items: _Items, n_cases: int, support: float, confidence: float, seed: int
) -> Iterator[tuple[tuple[int, ...], int]]:
    """One trait or two, and a third that nearly always comes with them in a sample."""
    drawn = np.random.default_rng(seed).permutation(n_cases)[:SAMPLE_SIZE]
    has = (items.bits.view(np.uint8)[:, drawn // 8] >> (7 - drawn % 8) & 1).astype(np.float32)
    if n_cases > SAMPLE_SIZE:  # room for the luck of the draw
        support, confidence = support / 2, confidence - 0.02
    least = max(support * len(drawn), _LEAST_CASES)
    may_follow = items.differ & items.is_known
    unmet = 1 - has.mean(axis=1)

    def implied(part: NDArray[np.float32]) -> Mask:
        both = (part @ part.T).astype(np.float64)
        sizes = both.diagonal()[:, None]
        is_sure = both >= np.maximum(confidence, 1 - unmet / 2) * sizes - 1e-9
        return np.asarray(is_sure & (both >= least) & may_follow)

    alone = implied(has)
    yield from (((first,), then) for first, then in np.argwhere(alone).tolist())
    for first in range(len(has)):
        together = implied(has[:, has[first] > 0]) & ~alone & ~alone[first] & may_follow[first]
        together[: first + 1] = False
        together[~items.differ[first]] = False
        for second, then in np.argwhere(together)[:_PAIRS_A_TRAIT].tolist():
            yield (first, second), then


def _repeats(cases: Bits, others: list[Bits]) -> bool:
    if not others:
        return False
    table = np.array(others)
    return bool((_count(table & cases) >= _SAME_CASES * _count(table | cases)).any())


def _packed(cases: Mask) -> Bits:
    return np.packbits(np.pad(cases, (0, -len(cases) % 64))).view(np.uint64)


def _count(bits: Bits) -> Any:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)
