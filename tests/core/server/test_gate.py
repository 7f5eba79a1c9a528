"""The gate, in front of an app that would answer anyone."""

import json
import time

import pytest
import streamlit as st
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.web.server.starlette.starlette_app_utils import create_signed_value

from core.server import sign_ins
from core.server.gate import Gate
from tests.team_secrets import COOKIE_SECRET, ORIGIN, secrets

SOCKET = "wss://casetrail.test/_stcore/stream"


def cookie(secret=COOKIE_SECRET, **changes):
    claims = {"email": "clerk@example.org", "email_verified": True, "origin": ORIGIN} | changes
    return create_signed_value(secret, "_streamlit_user", json.dumps(claims)).decode()


async def echo(socket):
    await socket.accept()
    async for message in socket.iter_bytes():
        await socket.send_bytes(message)


def returning(request):
    response = RedirectResponse("/", 302)
    response.set_cookie("_streamlit_user", cookie())
    return response


OPEN_APP = Starlette(
    routes=[
        WebSocketRoute("/_stcore/stream", echo),
        Route("/oauth2callback", returning),
        Route("/auth/login", lambda request: PlainTextResponse("Authentication error", 400)),
        Route("/{path:path}", lambda request: PlainTextResponse("confidential")),
    ]
)


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr(st, "secrets", secrets())
    monkeypatch.setattr(sign_ins, "get_signing_secret", lambda: COOKIE_SECRET)
    return TestClient(Gate(OPEN_APP), ORIGIN, headers={"origin": ORIGIN}, follow_redirects=False)


def status(client, value):
    return client.get("/media/a.csv", headers={"cookie": f"_streamlit_user={value}"}).status_code


def test_only_a_members_own_cookie_opens_it(client):
    assert status(client, cookie()) == 200
    assert status(client, cookie(email="other@example.org")) == 403
    for wrong in (cookie("another secret"), cookie(origin="https://other.test"), "a.b.c", ""):
        assert status(client, wrong) == 401


@pytest.mark.parametrize(("hours", "expected"), [(11.9, 200), (12.1, 401)])
def test_a_sign_in_lasts_twelve_hours(client, monkeypatch, hours, expected):
    value, later = cookie(), time.time() + hours * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(sign_ins, "time", lambda: later)
    assert status(client, value) == expected


def test_a_sign_out_outlasts_a_restart(client, monkeypatch):
    value, later = cookie(), time.time() + 60
    client.get("/auth/logout", headers={"cookie": f"_streamlit_user={value}"})
    assert (status(client, value), status(client, cookie(nonce="another"))) == (401, 200)
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(sign_ins, "time", lambda: later)
    assert status(TestClient(Gate(OPEN_APP), ORIGIN), value) == 401


def test_secrets_that_go_missing_close_it(client, caplog):
    st.secrets.clear()
    assert [status(client, cookie()) for _ in range(2)] == [503, 503]
    assert caplog.text.count("not set up correctly") == 1


@pytest.mark.parametrize("change", [{"reviewers": []}, {"viewers": ["clerk@example.org"]}])
def test_an_open_socket_takes_no_message_after_a_change_of_role(client, change):
    client.cookies["_streamlit_user"] = cookie()
    with client.websocket_connect(SOCKET) as socket:
        socket.send_bytes(b"click")
        assert socket.receive_bytes() == b"click"
        st.secrets["team"] |= change
        socket.send_bytes(b"click")
        assert ForwardMsg.FromString(socket.receive_bytes()).WhichOneof("type") == "auth_redirect"
        assert socket.receive()["type"] == "websocket.close"


def test_another_site_cannot_use_a_members_cookie(client):
    client.cookies["_streamlit_user"] = cookie()
    foreign = {"origin": "https://other.casetrail.test"}
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(SOCKET, headers=foreign):
        pass


@pytest.mark.parametrize(
    ("wanted", "lands"),
    [
        ("/case?log=1&case=a%26b+c", "/case?log=1&case=a%26b+c"),
        ("https://other.test/", "/"),
        ("@other.test", "/"),
        ("//other.test", "//other.test"),
    ],
)
def test_a_sign_in_ends_on_this_site_with_a_secure_cookie(client, wanted, lands):
    assert client.get("/auth/start", params={"next": wanted}).status_code == 302
    answer = client.get("/oauth2callback?code=1&state=1")
    assert answer.headers["location"] == ORIGIN + lands
    assert answer.headers.get_list("set-cookie")[-1].endswith("; Secure")


def test_a_provider_that_cannot_be_reached_gets_a_screen(client):
    assert "could not be reached" in client.get("/auth/login").text


def test_an_address_stays_text(client):
    client.cookies["_streamlit_user"] = cookie(email="<script>@example.org")
    assert "&lt;script&gt;@example.org is not on" in client.get("/").text
