"""A large log is fitted on a sample of its cases, here made to be a third of a small log."""

from pathlib import Path

import numpy as np
import pytest

from core import case_sample, rank_cases, read_log
from core.scoring import sampled
from core.scoring.basis import ranking_basis

PURCHASES = Path(__file__).parents[3] / "sample_logs" / "purchase_to_pay.csv"


@pytest.fixture(autouse=True)
def large(monkeypatch):
    monkeypatch.setattr(case_sample, "SAMPLED_EVENTS", 2600)


@pytest.mark.parametrize("method", ["default", "isolation-forest"])
def test_the_blocks_change_no_score_reason_or_member(monkeypatch, method):
    whole = rank_cases(read_log(PURCHASES), method=method)
    monkeypatch.setattr(sampled, "_EVENTS_AT_ONCE", 1500)
    in_blocks = rank_cases(read_log(PURCHASES), method=method)
    assert len(in_blocks.scored.scores.parts) > len(whole.scored.scores.parts) == 2
    assert in_blocks.table().equals(whole.table())
    cases = np.random.default_rng(0).permutation(whole.log.n_cases)[:50]
    one_by_one = [whole.scored.members(cases[[place]])[0] for place in range(len(cases))]
    np.testing.assert_allclose(in_blocks.scored.members(cases), one_by_one)
    top = whole.log.case_ids[int(whole.order[0])]
    assert in_blocks.evidence(top).equals(whole.evidence(top))


def test_the_basis_names_the_sample_and_its_perspectives():
    log = read_log(PURCHASES)
    basis = ranking_basis(rank_cases(log))
    assert basis.noun == "perspective"
    assert basis.n_cases == case_sample.case_sample(log).n_cases == pytest.approx(350, abs=45)


def test_in_full_a_large_log_scores_as_a_small_one_would(monkeypatch):
    in_full, usual = (rank_cases(read_log(PURCHASES), in_full=each) for each in (True, False))
    assert usual.notices
    assert not in_full.notices
    monkeypatch.setattr(case_sample, "SAMPLED_EVENTS", 10**9)
    assert in_full.table().equals(rank_cases(read_log(PURCHASES)).table())


def test_the_command_learns_in_full_on_request(run, monkeypatch):
    in_full = run("score", PURCHASES, "--in-full").out
    assert in_full != run("score", PURCHASES).out
    monkeypatch.setattr(case_sample, "SAMPLED_EVENTS", 10**9)
    assert in_full == run("score", PURCHASES).out
