"""`casetrail serve`, over HTTP on loopback."""

import json
import os
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

from core import load_model, rank_cases, save_model
from core.live.scoring import LiveScorer
from core.server.live_route import MAX_BYTES, Bucket
from tests.core.live.test_live_scoring import as_json, new_cases, read
from tests.core.scoring.saving.logs import payment_rows

TOKEN = "t" * 32
RATE = 8


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("live") / "model.ctmodel"
    save_model(rank_cases(read(list(payment_rows()))), path)
    return path


@pytest.fixture(scope="module")
def post(saved):
    command = [Path(sys.executable).with_name("casetrail"), "serve", saved, "--port", "0"]
    command += ["--rate", str(RATE)]
    settings = os.environ | {"CASETRAIL_TOKEN": TOKEN}
    with subprocess.Popen(command, env=settings, stderr=subprocess.PIPE) as server:
        address = server.stderr.readline().decode().split("/")[2]

        def send(body, token=TOKEN, method="POST", path="/score"):
            connection = HTTPConnection(address, timeout=30)
            connection.request(method, path, body, token and {"Authorization": f"Bearer {token}"})
            with connection.getresponse() as reply:
                return reply.status, json.load(reply), reply.headers

        yield send
        server.kill()


def test_the_answer_is_the_scorer_s(post, saved):
    body = as_json(new_cases()[1])
    status, answer, headers = post(body.encode())
    assert (status, answer) == (200, LiveScorer(load_model(saved)).score(body))
    assert headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("token", [{}, "wrong", TOKEN[:-1], TOKEN + "t", "é"])
def test_nothing_is_scored_without_the_token(post, token):
    status, answer, _ = post(as_json(new_cases()[1]).encode(), token)
    assert (status, list(answer)) == (401, ["error"])


def test_each_refusal_has_its_status_and_says_why(post):
    assert post(None, method="GET")[0] == 405
    assert post(b"", path="/")[0] == 404
    for body, status, why in (
        (b" " * (MAX_BYTES + 1), 413, "limit of 1,000,000 bytes"),
        (iter([b" " * MAX_BYTES, b" "]), 413, "limit"),  # in chunks, with no length given
        (b"\xff", 422, "UTF-8"),
        (b"{}", 422, "no list of events"),
    ):
        reply = post(body)
        assert reply[0] == status
        assert why in reply[1]["error"]


def test_too_many_requests_are_told_when_to_come_back(post):
    headers = next(reply[2] for _ in range(1000) if (reply := post(b""))[0] == 429)
    assert headers["Retry-After"] == "1"


def test_the_rate_allows_a_second_s_burst_and_then_fills_evenly():
    now = [0.0]
    bucket = Bucket(4, lambda: now[0])
    assert [bucket.seconds_to_wait() for _ in range(5)] == [0, 0, 0, 0, 0.25]
    now[0] = 0.5
    assert [bucket.seconds_to_wait() for _ in range(3)] == [0, 0, 0.25]
    now[0] = 100
    assert sum(not bucket.seconds_to_wait() for _ in range(20)) == 4


@pytest.mark.parametrize("token", ["", "short", "with space" * 4])
def test_it_does_not_start_without_a_good_token(run, saved, monkeypatch, token):
    monkeypatch.setenv("CASETRAIL_TOKEN", token)
    result = run("serve", saved)
    assert result.code == 2
    assert "CASETRAIL_TOKEN" in result.err
