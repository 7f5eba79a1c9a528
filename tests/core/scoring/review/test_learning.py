import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern
from sklearn.linear_model import Ridge

from core import InputError, learn_from_verdicts, rank_cases, review_cases
from core.scoring.review import reweighting
from core.scoring.review.learning import learn
from core.scoring.review.profiles import STEPS, profiles_of
from core.scoring.review.replay import replay
from tests.builders import log_from, log_of

RANDOM = np.random.default_rng(0)
WEIGHT, HEIGHT = RANDOM.normal(50, 5, (2, 400)).round(2)
WEIGHT[:40] += RANDOM.uniform(100, 900, 40).round(2)  # the most unusual, and harmless
HEIGHT[40:65] += 22
IS_KEY = (np.arange(400) >= 40) & (np.arange(400) < 65)


def parcels(labels=None):
    rows = [
        {"case": f"{n:03}", "activity": "Ship", "weight": WEIGHT[n], "height": HEIGHT[n]}
        | ({} if labels is None else {"fraud": int(labels[n])})
        for n in range(400)
    ]
    return rank_cases(log_from(rows, label=None if labels is None else "fraud"))


@pytest.fixture(scope="module")
def ranking():
    return parcels()


@pytest.fixture(scope="module")
def verdicts(ranking):
    return tuple(replay(ranking, IS_KEY.__getitem__, budget=30))


def test_starts_from_the_first_ranking_and_unsure_teaches_nothing(ranking, verdicts):
    first, second = ranking.order[:2]
    assert learn(ranking).next_cases()[0] == first
    unsure = learn(ranking, [(first, True), (first, None)])
    assert np.array_equal(unsure.scores, ranking.scores)
    assert (unsure.next_cases()[0], unsure.lessons(), unsure.why(second)) == (second, [], [])
    assert np.array_equal(
        learn(ranking, (*verdicts, (399, None))).scores, learn(ranking, verdicts).scores
    )


def test_leaves_harmless_oddities_for_the_key_items(ranking, verdicts):
    assert IS_KEY[ranking.order[:30]].sum() <= 5
    assert sum(key for _, key in verdicts) >= 15


def test_a_restart_an_undo_and_a_label_column_change_nothing(ranking, verdicts):
    rebuilt = parcels(labels=IS_KEY)
    learn(rebuilt, (*verdicts, (399, True)))
    assert np.array_equal(learn(rebuilt, verdicts).scores, learn(ranking, verdicts).scores)


def test_only_each_cases_last_verdict_counts(ranking, verdicts):
    changed = ((verdicts[0][0], not verdicts[0][1]), *reversed(verdicts))
    assert np.array_equal(learn(ranking, changed).scores, learn(ranking, verdicts).scores)


def test_both_fits_agree_with_scikit_learn(ranking):
    profiles, cases, everyone = profiles_of(ranking), np.arange(30, 80), np.arange(400)
    points = profiles.points / STEPS / np.sqrt(len(profiles.columns))
    errors = IS_KEY[cases] - 0.2
    ridge = Ridge(fit_intercept=False).fit(points[cases], errors).predict(points)
    assert reweighting._reweighted(profiles, cases, errors) == pytest.approx(ridge, abs=0.01)
    process = GaussianProcessRegressor(Matern(2, nu=0.5), alpha=0.1, optimizer=None)
    expected = process.fit(points[cases], errors).predict(points)
    assert reweighting._pull(profiles, cases, errors, everyone) == pytest.approx(expected, abs=1e-4)


def test_learns_where_only_some_cases_and_verdicts_get_a_second_look(monkeypatch):
    monkeypatch.setattr(reweighting, "JUDGED_AGAIN", 5)
    monkeypatch.setattr(reweighting, "MOST_VERDICTS", 8)
    learned = learn(parcels(), [(case, IS_KEY[case]) for case in range(35, 46)])
    assert np.isfinite(learned.scores).all()
    assert IS_KEY[learned.next_cases(19)].mean() > 0.5


def test_the_counts_in_each_lesson_are_true(ranking, verdicts):
    learned = learn(ranking, verdicts[:12])
    seen = [case for case, _ in verdicts[:12]]
    lessons = learned.lessons()
    assert any(re.match("Moved up: “height” is .*, or more", each) for each in lessons)
    for lesson in (each for each in lessons if ", or " in each):
        column, cut, side, rest = re.search(r"“(\w+)” is (\S+), or (\w+)\.(.*)", lesson).groups()
        values = {"weight": WEIGHT, "height": HEIGHT}[column]
        holds = values >= float(cut) if side == "more" else values <= float(cut)
        *judged, size, now, before = map(int, re.findall(r"\d+", rest))
        groups = IS_KEY[seen][holds[seen]], IS_KEY[seen][~holds[seen]]
        assert judged == [count for group in groups for count in (group.sum(), len(group))]
        for order, count in ((learned.order, now), (ranking.order, before)):
            assert holds[order[~np.isin(order, seen)][:size]].sum() == count


def test_says_why_a_case_moved_up(ranking):
    learned = learn_from_verdicts(ranking, {"000": False, "001": False, "040": True, "041": True})
    case = int(learned.next_cases()[0])
    moved, alike = learned.why(case)
    place = [each for each in ranking.order if each not in (0, 1, 40, 41)].index(case) + 1
    assert f"from place {place} to place 1 " in moved
    assert re.match(f"Resembles key item “04[01]”: .*“height” is {HEIGHT[case]}", alike)
    assert learned.top(1).loc[0, ["case_id", "why"]].tolist() == [f"{case:03}", f"{moved} {alike}"]
    assert learned.why(2) == learned.why(40) == []


def test_similar_cases_are_of_the_same_sort_and_in_view(ranking):
    similar = learn(ranking).similar(50, 4, in_view=np.arange(400) % 2 == 0)
    assert len(similar) == 4
    assert all(IS_KEY[case] and case != 50 and case % 2 == 0 for case in similar)


def test_breaks_a_run_of_identical_cases():
    traces = ["abcde"] * 200 + ["axyzde"] * 6 + ["abde", "acbde", "abcdde"]
    rows = [
        {"case": f"{n:03}", "activity": step} for n, trace in enumerate(traces) for step in trace
    ]
    copies = range(200, 206)
    learned = learn(rank_cases(log_from(rows)), [(200, True), (201, True)])
    assert all(case in copies for case in learned.order[:6])
    assert [case in copies for case in learned.next_cases(4)] == [False, True, True, False]
    assert len(learned.next_cases(9, in_view=np.isin(np.arange(209), copies))) == 4


@settings(max_examples=15)
@given(
    traces=st.lists(st.text("ab", min_size=1, max_size=3), min_size=1, max_size=9),
    data=st.data(),
)
def test_any_small_log_queues_each_open_case_once(traces, data):
    cases = st.integers(0, len(traces) - 1)
    verdicts = data.draw(st.lists(st.tuples(cases, st.sampled_from([True, False, None]))))
    taken, hidden = data.draw(cases), data.draw(cases)
    learned = learn(rank_cases(log_of(*traces)), verdicts)
    queue = learned.next_cases(20, exclude=[taken], in_view=np.arange(len(traces)) != hidden)
    assert sorted(queue) == sorted({*range(len(traces))} - {*dict(verdicts), taken, hidden})
    assert np.isfinite(learned.scores).all()
    assert len(learned.lessons()) <= 4
    assert len(learned.top(3)) == min(3, len(traces) - len(dict(verdicts)))


def test_the_expert_is_asked_once_about_each_case_shown(ranking, verdicts):
    asked = []
    shown = review_cases(ranking, lambda case: asked.append(case) or IS_KEY[int(case)], budget=5)
    assert asked == shown["case_id"].tolist() == [f"{case:03}" for case, _ in verdicts[:5]]


def test_refuses_unknown_cases_and_verdicts(ranking):
    with pytest.raises(InputError, match="no case “x”"):
        learn_from_verdicts(ranking, {"x": True})
    with pytest.raises(InputError, match="Give True for a key item"):
        learn_from_verdicts(ranking, {"001": "no"})
    with pytest.raises(InputError, match="outside this ranking"):
        learn(ranking, [(-1, True)])


def test_a_first_ranking_earns_weight_only_where_verdicts_confirm_it(ranking):
    profiles, top, everything = profiles_of(ranking), ranking.order[:20], np.ones(20, dtype=bool)
    assert reweighting._earned(profiles, top, everything) == 0.5
    assert reweighting._earned(profiles, top, np.arange(20) % 2 == 0) == 0
    assert reweighting._earned(profiles, ranking.order[100:120], everything) == 0
