import pytest

from core.scoring.classifiers import trees, weighted_sums


@pytest.fixture(autouse=True)
def small_models(monkeypatch):
    monkeypatch.setattr(trees, "TREES", 8)
    monkeypatch.setattr(trees, "ROUNDS", 15)
    monkeypatch.setattr(weighted_sums, "_CASES_SHOWN", 4000)
