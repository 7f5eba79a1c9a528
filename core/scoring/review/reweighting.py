"""New scores from verdicts, in two looks.

The first is Active Anomaly Discovery (Das et al.) in its least-squares form: one weight for each
member, starting from the first ranking, applied to every case. The second judges the likeliest
cases again, by their closeness to the reviewed ones and by trees grown on the verdicts. Each fit
starts afresh, so an undone verdict leaves no trace.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from ...arrays import Floats, Ints, Mask
from .profiles import STEPS, Profiles

MOST_VERDICTS = 1000  # in the second look, which takes the latest; the first takes all
JUDGED_AGAIN = 600  # from each of three lists

_PRIOR = 0.1  # what a unit of the first ranking's surprise is worth, where a key item is 1
_CONFIRMED = (0.6, 0.9)  # shares of key items at its top, over which it earns more say
_MOST_EARNED = 0.5
_RIDGE = 1.0
_LATEST_KEY_ITEMS = 16
_REACH = 2.0  # the distance over which a verdict's pull falls to 1/e
_NOISE = 0.1
_TREES = (8, 60)
_TREE_CELLS = 1_500_000  # rows times columns times trees, which bounds the time
_TRIED_AT_A_SPLIT = 0.3
_TREE_SHARE = 0.6
_BACKGROUND = 100  # random cases that stand for the ordinary, as reviewed ones are all unusual
_BACKGROUND_WEIGHT = 0.1


def learned_scores(profiles: Profiles, cases: Ints, is_key: Mask, *, seed: int) -> Floats:
    """`cases` are those with a verdict, oldest first. There is at least one."""
    prior = _PRIOR * profiles.surprise
    scores = prior + _reweighted(profiles, cases, is_key - prior[cases])
    lists = [scores, prior]
    if is_key.any():
        lists.append(_closeness(profiles, cases[is_key][-_LATEST_KEY_ITEMS:]))
    likeliest = np.unique(np.concatenate([_highest(each, without=cases) for each in lists]))

    latest = np.argsort(cases[-MOST_VERDICTS:]) + max(len(cases) - MOST_VERDICTS, 0)
    taught, answers = cases[latest], is_key[latest]
    again = prior[likeliest] + _pull(profiles, taught, answers - prior[taught], likeliest)
    if answers.any():
        votes = _votes(profiles, taught, answers, likeliest, seed)
        again = _TREE_SHARE * votes + (1 - _TREE_SHARE) * again
    again += _earned(profiles, cases, is_key) * profiles.surprise[likeliest]

    # The two looks have scales of their own. The other cases start where the better half ends.
    scores[cases] = -np.inf
    scores[likeliest] = -np.inf
    if len(likeliest):
        scores -= max(scores.max() - np.median(again), 0)
    scores[likeliest] = again
    known = scores[np.isfinite(scores)]
    scores[cases] = np.where(is_key, known.max(initial=0) + 1, known.min(initial=0) - 1)
    return np.asarray(scores.round(5))


def _reweighted(profiles: Profiles, cases: Ints, errors: Floats) -> Floats:
    """Ridge regression: the smallest change of weights that accounts for the errors."""
    order = np.argsort(cases)
    points = profiles.at(cases[order]).astype(float)
    stiffness = _RIDGE * STEPS**2 * points.shape[1] * np.eye(points.shape[1])
    weights = np.linalg.solve(points.T @ points + stiffness, points.T @ errors[order])
    # As whole numbers, they give equal cases exactly equal scores.
    unit = np.abs(weights).max() / 255 or 1
    whole = np.rint(weights / unit).astype(np.float32)
    return np.asarray(unit * profiles.products(whole[None])[0].astype(float))


def _earned(profiles: Profiles, cases: Ints, is_key: Mask) -> float:
    """More weight for a first ranking that the verdicts keep confirming. It needs no repair."""
    on_top = profiles.surprise[cases] >= np.log((len(profiles.surprise) + 1) / (len(cases) + 0.5))
    confirmed = np.count_nonzero(is_key & on_top) / (len(cases) + 1)
    return float(np.interp(confirmed, _CONFIRMED, (0, _MOST_EARNED)))


def _closeness(profiles: Profiles, key_items: Ints) -> Floats:
    """Higher for a case that is nearer to one of these."""
    halves = profiles.products(profiles.at(key_items)) - profiles.squares[key_items, None] / 2
    return np.asarray(halves.max(axis=0) - profiles.squares / 2)


def _highest(scores: Floats, *, without: Ints) -> Ints:
    others = np.delete(np.arange(len(scores)), without)
    if len(others) <= JUDGED_AGAIN:
        return others
    scores = scores[others]
    bar = np.partition(scores, -JUDGED_AGAIN)[-JUDGED_AGAIN]
    return np.concatenate([others[scores > bar], others[scores == bar]])[:JUDGED_AGAIN]


def _pull(profiles: Profiles, taught: Ints, errors: Floats, cases: Ints) -> Floats:
    """A Gaussian process: each verdict corrects the first ranking most for the cases nearest it."""
    among = np.exp(profiles.distances(taught, taught) / -_REACH).astype(float)
    among.flat[:: len(taught) + 1] += _NOISE
    weights = cho_solve(cho_factor(among, overwrite_a=True, check_finite=False), errors)
    return np.asarray(np.exp(profiles.distances(cases, taught) / -_REACH) @ weights)


def _votes(profiles: Profiles, taught: Ints, is_key: Mask, cases: Ints, seed: int) -> Floats:
    """Extremely randomised trees (Geurts et al.): the share that put each with the key items."""
    random = np.random.default_rng(seed)
    background = np.setdiff1d(random.integers(len(profiles.points), size=_BACKGROUND), taught)
    rows, asked = profiles.sizes(np.append(taught, background)), profiles.sizes(cases)
    answers = np.append(is_key, np.zeros(len(background)))
    weights = np.append(np.ones(len(taught)), np.full(len(background), _BACKGROUND_WEIGHT))
    tree = ExtraTreeRegressor(
        max_features=_TRIED_AT_A_SPLIT, random_state=np.random.RandomState(random.bit_generator)
    )
    # A forest would spend most of its time checking the same input again for each tree.
    with config_context(skip_parameter_validation=True):
        votes = [
            tree.fit(rows, answers, weights, check_input=False).predict(asked, check_input=False)
            for _ in range(int(np.clip(_TREE_CELLS // rows.size, *_TREES)))
        ]
    return np.asarray(np.mean(votes, axis=0))
