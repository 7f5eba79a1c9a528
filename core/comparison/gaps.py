"""One effect size for every difference: the gap between two shares, less its uncertainty."""

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..intervals import wilson_interval


def gap_table(first: Ints, second: Ints, of_first: int, of_second: int) -> pl.DataFrame:
    """Counts of cases out of two totals, with their shares, `gap` and `strength`.

    `gap` is the first share less the second. `strength` is how far Newcombe's 95% interval for it
    stays from zero, so the same gap counts for less in a small group.
    """
    gap = first / of_first - second / of_second
    below_first, above_first = _wilson_margins(first, of_first)
    below_second, above_second = _wilson_margins(second, of_second)
    margin = np.where(
        gap > 0, np.hypot(below_first, above_second), np.hypot(above_first, below_second)
    )
    return pl.DataFrame(
        {
            "first_cases": first.astype(np.int64),
            "second_cases": second.astype(np.int64),
            "first_share": first / of_first,
            "second_share": second / of_second,
            "gap": gap,
            "strength": np.maximum(np.abs(gap) - margin, 0),
        }
    )


def chance(first: int, second: int, of_first: int, of_second: int) -> float:
    """Fisher's exact test: twice the chance of a gap this wide in the same direction."""
    from scipy.stats import hypergeom  # slow to import

    count, size = max((first, of_first), (second, of_second), key=lambda pair: pair[0] / pair[1])
    return 2 * float(hypergeom.sf(count - 1, of_first + of_second, first + second, size))


def _wilson_margins(count: Ints, total: int) -> tuple[Floats, Floats]:
    low, high = wilson_interval(count, total)
    return count / total - low, high - count / total
