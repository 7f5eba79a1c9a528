"""Which variants the others are compared with."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Ints
from .alignment import distances
from .variants import Variants

_MOST_COMMON = 100
_FEWEST_CASES = 5  # two odd cases in a small log must not make each other common
_ENOUGH_COVERAGE = 0.25
_MANY_LEFT = 1000  # cases; with more, a whole branch of the process may be among them
_MOST_TYPICAL = 5
_SAMPLED_CASES = 400
_WORTHWHILE_GAIN = 0.05


def count_common(variants: Variants, common_share: float) -> int:
    """Variants are numbered from the most common down, so the common ones are the first."""
    sizes = variants.n_cases
    fewest = max(2, min(_FEWEST_CASES, sizes.max(initial=0)))
    return min(int(((sizes >= fewest) & (sizes / sizes.sum() >= common_share)).sum()), _MOST_COMMON)


def choose_references(variants: Variants, texts: Sequence[str], n_common: int) -> Ints:
    """The common variants, joined by a few typical ones where they cover too few cases.

    A typical variant is the one that most shortens the differences of a sample of cases, given
    the references before it: the build phase of k-medoids.
    """
    chosen = list(range(n_common))
    left_over, total = variants.n_cases[n_common:].sum(), len(variants.of_case)
    needed = 1 - _ENOUGH_COVERAGE if left_over > _MANY_LEFT else _ENOUGH_COVERAGE
    if total - left_over >= needed * total:
        return np.array(chosen, dtype=np.int64)
    # Sorted by content, so that the order of the file's cases decides nothing.
    by_text = np.array(sorted(range(len(texts)), key=texts.__getitem__))
    cases = np.repeat(by_text, variants.n_cases[by_text])
    sample = cases[np.linspace(0, len(cases) - 1, min(len(cases), _SAMPLED_CASES)).astype(int)]
    candidates = np.unique(np.append(sample, chosen).astype(np.int64))
    apart = distances([texts[v] for v in sample], [texts[v] for v in candidates])
    apart = np.where(sample[:, None] == candidates, _own_distance(variants, sample, apart), apart)
    nearest = apart[:, :n_common].min(axis=1, initial=apart.max())
    for _ in range(_MOST_TYPICAL):
        left = np.minimum(apart, nearest[:, None]).sum(axis=0)
        best = int(left.argmin())
        if chosen and left[best] >= (1 - _WORTHWHILE_GAIN) * nearest.sum():
            break
        chosen.append(int(candidates[best]))
        nearest = np.minimum(nearest, apart[:, best])
    return np.array(chosen, dtype=np.int64)


def nearest_references(texts: Sequence[str], references: Ints, n_common: int) -> Ints:
    """Each variant's reference, the more common one where two are as near; -1 for none.

    A reference is itself compared with a reference before it. The first has none, unless it is
    rare and so needs explaining: then it gets the nearest of all the other variants.
    """
    if not len(references):
        return references
    apart = distances(texts, [texts[v] for v in references])
    too_far = apart.max() + 1
    for place, variant in enumerate(references.tolist()):
        apart[variant, place:] = too_far
    nearest = references[apart.argmin(axis=1)]
    first = references[0]
    nearest[first] = -1
    if not n_common and len(texts) > 1:
        nearest[first] = apart[:, 0].argmin()
    return np.asarray(nearest)


def _own_distance(variants: Variants, sample: Ints, apart: Ints) -> Ints:
    """A case cannot be its own example, or any odd case in a small log would pass for typical."""
    return np.where(variants.n_cases[sample] > 1, 0, apart.max())[:, None]
