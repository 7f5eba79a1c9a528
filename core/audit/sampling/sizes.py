"""Sample sizes and confidence factors, from the distributions behind the audit tables."""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from ...arrays import Ints, Mask
from ...errors import InputError

LARGEST_SAMPLE = 100_000


def confidence_factor(errors: int, risk: float = 0.05, *, rounded: bool = True) -> float:
    """The Poisson mean at which so few errors have the chance `risk`. Tables round it up.

    >>> [confidence_factor(errors) for errors in range(4)]
    [3.0, 4.75, 6.3, 7.76]
    """
    factor = float(special.gammainccinv(errors + 1, risk))
    return math.ceil(factor * 100) / 100 if rounded else factor


def upper_deviation_rate(deviations: int, size: int, risk: float) -> float:
    """The exact one-sided binomial bound."""
    if deviations >= size:
        return 1.0
    return float(special.betaincinv(deviations + 1, size - deviations, 1 - risk))


def monetary_size(*, risk: float, tolerable: float, expected: float) -> int:
    """The fewest units whose bound is tolerable if they show the expected error."""
    return _smallest(lambda size: special.gammaincc(1 + size * expected, size * tolerable) <= risk)


def attribute_size(*, risk: float, tolerable: float, expected: float) -> int:
    """The same for cases, with the expected deviations rounded up to whole ones."""

    def is_enough(size: Ints) -> Mask:
        deviations = np.ceil(np.round(size * expected, 9))  # 100 * 0.07 is a little over 7
        return np.asarray(special.bdtr(deviations, size, tolerable) <= risk)

    return _smallest(is_enough)


def _smallest(is_enough: Callable[[Ints], Mask]) -> int:
    # In order, not by bisection: a larger attribute sample can fail where a smaller one passed.
    for first in range(1, LARGEST_SAMPLE, 500):
        if (enough := is_enough(np.arange(first, first + 500))).any():
            return first + int(enough.argmax())
    raise InputError(
        f"This plan needs a sample of more than {LARGEST_SAMPLE:,}. Raise the tolerable error or "
        "the risk, or lower the expected error."
    )
