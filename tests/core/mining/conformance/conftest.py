import json

import pytest

from core.mining.conformance import aligning, discovery, engine


@pytest.fixture
def in_process(monkeypatch):
    """Runs the engine here, which saves importing pm4py anew for each check."""

    def run_job(job, **_):
        for result in engine.JOBS[job["kind"]](json.loads(json.dumps(job))):
            yield json.loads(json.dumps(result))

    monkeypatch.setattr(aligning, "run_job", run_job)
    monkeypatch.setattr(discovery, "run_job", run_job)
    aligning._known.cache_clear()
