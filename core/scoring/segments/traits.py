"""Things that hold for a case or do not, and the ones that set a group of cases apart."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...conditions.values import UNITS
from ...features.encoding import Encoding
from ...features.feature import Feature
from ...features.measures import Column
from ...features.statements import statement
from ...formatting import percent, quoted

_BANDS = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99, 0.998)
_MOST_TRAITS = 3
_LEAST_GAP = 0.1  # between a group's share and that of all cases, as a part of the room for one
_LEAST_SHARE = 0.3
_OF_A_WAIT = 0.7


@dataclass(frozen=True)
class Trait:
    """A feature above a value, or at most that. Neither holds where the feature is not known."""

    feature: Feature
    limit: float
    is_above: bool

    def holds(self, column: Column) -> Mask:
        return column > self.limit if self.is_above else column <= self.limit

    @property
    def topic(self) -> str:
        """Two traits of one topic say much the same."""
        return self.feature.column or self.feature.name

    def __str__(self) -> str:
        """
        >>> str(Trait(Feature("activity", "Pay"), 1, True))
        '“Pay” occurs more than once'
        >>> str(Trait(Feature("performer", "Ann"), 0, True))
        'Has at least 1 step by “Ann”'
        """
        feature, limit = self.feature, self.limit
        if feature.unit == "flag":
            return statement(feature, self.is_above)
        side = "more than" if self.is_above else "at most"
        if feature.unit != "count":
            return f"{feature.name} is {side} {feature.show(limit)}"
        if not limit and not self.is_above:
            return statement(feature, 0)
        if feature.kind == "activity":
            often = {0: "", 1: f" {side} once"}.get(int(limit), f" {side} {limit:,.0f} times")
            return f"{quoted(feature.subject)} occurs{often}"
        verb, rest = statement(feature, limit or 1).split(" ", 1)
        return f"{verb} {side if limit else 'at least'} {rest}"


def limits_of(feature: Feature, column: Column, bands: tuple[float, ...] = _BANDS) -> Floats:
    """Where a feature is cut. Each limit is exactly the figure that its words show."""
    known = column[~np.isnan(column)].astype(np.float64)
    if not len(known):
        return known
    limits: Floats = np.quantile(known, bands, method="inverted_cdf")
    if feature.unit in ("count", "flag"):
        limits = np.append(limits, known.min())
    else:
        limits = np.array([_as_shown(feature, limit) for limit in limits.tolist()])
    return np.unique(limits[(known.min() <= limits) & (limits < known.max())])


def _as_shown(feature: Feature, value: float) -> float:
    figure, _, unit = feature.show(value).replace(",", "").partition(" ")
    return float(figure) * (UNITS[f"{unit.removesuffix('s')}s"] if feature.unit == "seconds" else 1)


def describe(encoding: Encoding, group: Ints, size: int) -> list[tuple[str, ...]]:
    """For each group, what sets it apart, with the share of its cases and of all that show it."""
    traits: list[Trait] = []
    tallies: list[Ints] = []
    for feature, column in zip(encoding.features, encoding.columns, strict=True):
        limits = limits_of(feature, column)
        band = np.where(np.isnan(column), len(limits) + 1, np.searchsorted(limits, column))
        width = len(limits) + 2
        below = np.bincount(group * width + band, minlength=size * width).reshape(size, width)
        below = below.cumsum(axis=1)
        tallies += [below[:, :-2], below[:, -2:-1] - below[:, :-2]]
        traits += [Trait(feature, at, above) for above in (False, True) for at in limits.tolist()]
    counts = np.hstack(tallies)
    own = counts / np.maximum(np.bincount(group, minlength=size), 1)[:, None]
    usual = counts.sum(axis=0) / encoding.n_cases
    strength = own**2 * np.log(np.maximum(own, 1e-9) / usual)
    strength[(own < _LEAST_SHARE) | (own - usual <= _LEAST_GAP * (1 - usual))] = 0
    # A wait is known only where its step occurs, and that is the plainer thing to say.
    strength[:, [trait.feature.kind == "wait" for trait in traits]] *= _OF_A_WAIT
    descriptions = []
    for shares, strengths in zip(own, strength, strict=True):
        said: dict[str, str] = {}
        for at in np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)]:
            figures = f"{percent(shares[at])}, against {percent(usual[at])} of all cases"
            said.setdefault(traits[at].topic, f"{traits[at]} ({figures})")
            if len(said) == _MOST_TRAITS:
                break
        descriptions.append(tuple(said.values()))
    return descriptions


def without_shares(trait: str) -> str:
    """
    >>> without_shares("“Pay (late)” occurs (80%, against 1.2% of all cases)")
    '“Pay (late)” occurs'
    """
    return trait.rpartition(" (")[0]


def in_words(traits: tuple[str, ...]) -> str:
    return "; ".join(traits) or "Nothing sets it clearly apart"
