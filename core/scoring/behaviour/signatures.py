"""An entity's long- and short-term signature of one quantity, as they stood before each row."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Mask
from .running import Memory, Timeline

LONG_HALF_LIFE, SHORT_HALF_LIFE = 200.0, 5.0  # in the entity's own moments, so any pace suits
LEAST_HISTORY = 5
_DOUBT = 2.0  # about as many standard errors
_CLIP = 1.75  # mean deviations; a spike moves the signature no further than this
_FIRST_SPREAD = 1.0
_LEAST_SPREAD = 0.1  # or a fixed monthly fee would be out of line on its first small rise


@dataclass(frozen=True, eq=False)
class Signature:
    """One value a row, on the scale of logarithms. The peers' stand in where `is_own` is false."""

    history: Floats  # how many earlier values the entity has
    is_own: Mask
    level: Floats  # long-term; NaN where even the peers have too few values
    recent: Floats  # the short-term level
    spread: Floats  # the mean deviation on the side that is watched
    deviation: Floats  # of the row's value from `level`, in spreads; 0 without a level


def signature(
    memory: Memory, name: str, values: Floats, own: Timeline, peers: Timeline
) -> Signature:
    """`values` are logarithms, and high ones are watched."""

    def long(part: str, added: Floats | Mask) -> Floats:
        return memory.earlier(f"{name} {part}", own, added, half_life=LONG_HALF_LIFE)

    def short(part: str, added: Floats | Mask) -> Floats:
        return memory.earlier(f"{name} recent {part}", own, added, half_life=SHORT_HALF_LIFE)

    def of_peers(part: str, added: Floats | Mask) -> Floats:
        return memory.earlier(f"{name} peers {part}", peers, added)

    def spread_of(part: str, gaps: Floats, counts: Mask) -> Floats:
        usual = _mean(of_peers(part, gaps * counts), of_peers(f"{part} count", counts))
        total, count = long(part, gaps * counts), long(f"{part} count", counts)
        # The entity's own spread counts only as far as chance cannot explain its difference.
        ratio = np.log((np.maximum(total, 0) + usual) / (count + 1) / usual)
        by_chance = _DOUBT**2 / (count + 1)
        return np.asarray(usual * np.exp(ratio * (1 - by_chance / np.maximum(ratio**2, by_chance))))

    every = np.ones(len(values), dtype=bool)
    history, weight = memory.earlier(f"{name} history", own, every), long("weight", every)
    is_own, weight = history >= LEAST_HISTORY, np.where(history > 0, weight, np.nan)

    # A first, plain average says how far each value may pull the real one.
    rough = long("rough", values) / weight
    reach = _CLIP * spread_of("reach", np.nan_to_num(np.abs(values - rough)), is_own)
    clipped = np.where(is_own, np.clip(values, rough - reach, rough + reach), values)
    level = long("level", clipped) / weight
    above = np.nan_to_num(clipped - level)
    spread = spread_of("spread", above, is_own & (above > _LEAST_SPREAD / 1000))

    crowd = of_peers("count", every)
    crowd_level = of_peers("level", values) / np.where(crowd >= LEAST_HISTORY, crowd, np.nan)
    above = np.maximum(np.nan_to_num(values - crowd_level), 0)
    crowd_spread = _mean(of_peers("above", above), of_peers("above count", above > 0))

    level = np.where(is_own, level, crowd_level)
    spread = np.maximum(np.where(is_own, spread, crowd_spread), _LEAST_SPREAD)
    recent = short("level", values) / np.where(history > 0, short("weight", every), np.nan)
    return Signature(history, is_own, level, recent, spread, np.nan_to_num(values - level) / spread)


def _mean(total: Floats, count: Floats) -> Floats:
    """Cautious while there are few values."""
    return (total + _FIRST_SPREAD) / (count + 1)
