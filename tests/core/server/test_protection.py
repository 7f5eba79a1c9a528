"""Without sign-in, the dashboard stays on this computer."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import streamlit as st
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from starlette.websockets import WebSocket, WebSocketDisconnect

from core.cli import dashboard
from core.errors import InputError
from core.server.addresses import OwnAddresses
from core.server.protection import team_for
from tests.browser.servers import free_port
from tests.team_secrets import ORIGIN, secrets

APP = Path(__file__).parents[3] / "app.py"


@pytest.fixture(autouse=True)
def no_secrets(monkeypatch):
    monkeypatch.setattr(st, "secrets", {})


@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_loopback_needs_no_sign_in(address):
    assert team_for(address) is None


@pytest.mark.parametrize("address", [None, "", "0.0.0.0", "::", "0", "localhost.test"])
def test_other_addresses_need_it(address):
    with pytest.raises(InputError, match="Set up sign-in first"):
        team_for(address)
    st.secrets.update(secrets())
    assert team_for(address).origin == ORIGIN


def test_the_command_refuses_before_it_reads_or_listens(run, file, workspace, monkeypatch):
    monkeypatch.setattr(dashboard, "serve", lambda *_, **__: pytest.fail("it would listen"))
    refused = run(file("case,activity\n1,Pay\n"), "--host", "0.0.0.0")
    assert (refused.code, workspace.entries()) == (2, [])
    assert "Set up sign-in first" in refused.err
    st.secrets["team"] = secrets()["team"]
    refused = run("--no-browser")
    assert refused.code == 2
    assert "lack [auth]" in refused.err


@pytest.mark.parametrize(
    ("address", "content", "said"),
    [("0.0.0.0", "", "Set up sign-in first"), ("127.0.0.1", "[auth\nhush", "cannot be read")],
)
def test_streamlits_own_command_is_refused_too(file, address, content, said):
    settings = {
        "STREAMLIT_SECRETS_FILES": str(file(content, "secrets.toml")),
        "STREAMLIT_SERVER_ADDRESS": address,
        "STREAMLIT_SERVER_PORT": str(free_port()),
        "STREAMLIT_SERVER_HEADLESS": "true",
        "STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE": "true",  # it would look up its outside address
    }
    command = [sys.executable, "-m", "streamlit", "run", APP]
    ended = subprocess.run(
        command, env=os.environ | settings, capture_output=True, text=True, timeout=60
    )
    assert (ended.returncode, said in ended.stderr) == (2, True)
    assert "Traceback" not in ended.stderr
    assert "hush" not in ended.stderr


async def open_app(scope, receive, send):
    if scope["type"] == "http":
        await PlainTextResponse("confidential")(scope, receive, send)
    else:
        await WebSocket(scope, receive, send).accept()


@pytest.mark.parametrize(
    ("arrives_at", "host", "status"),
    [("127.0.0.1", "localhost", 200), ("127.0.0.1", "a.test", 400), ("a.test", "localhost", 400)],
)
def test_a_request_must_arrive_on_loopback_under_a_known_name(arrives_at, host, status):
    client = TestClient(OwnAddresses(open_app, is_loopback_only=True), f"http://{arrives_at}")
    assert client.get("/", headers={"host": host}).status_code == status


def test_a_foreign_page_gets_no_socket():
    connect = TestClient(OwnAddresses(open_app, is_loopback_only=True)).websocket_connect
    with connect("ws://127.0.0.1/", headers={"origin": "http://localhost:8501"}):
        pass
    for origin in ("https://a.test", "null", "http://["):
        with (
            pytest.raises(WebSocketDisconnect),
            connect("ws://127.0.0.1/", headers={"origin": origin}),
        ):
            pass
