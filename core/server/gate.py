"""Nothing reaches Streamlit without a member's sign-in, but for the routes that sign in and out.

The screens before sign-in are plain HTML, so that even the WebSocket can stay shut.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from . import gate_screens
from .sign_in_steps import finishing, start
from .sign_ins import SignIns
from .team import (
    CALLBACK,
    LOGIN,
    LOGOUT,
    START,
    Member,
    NotAdmittedError,
    SetupError,
    Team,
    current_team,
)

_CHECK_SECONDS = 2.0  # how soon an idle tab learns that its access has changed


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self._sign_ins = app, SignIns()
        self._last_problem = ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] == "http":
            answer = self._for_request(HTTPConnection(scope))
        elif scope["type"] != "lifespan":
            answer = self._for_websocket(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _for_request(self, request: HTTPConnection) -> ASGIApp:
        if (team := self._team()) is None:
            return gate_screens.closed()
        path = request.scope["path"]
        if path == team.base + START:
            return start(request, team)
        if path == team.base + LOGOUT:
            self._sign_ins.end(request.cookies, team)
        if path in (team.base + route for route in (LOGIN, CALLBACK, LOGOUT)):
            return finishing(self.app, team)
        if (claims := self._sign_ins.claims(request.cookies, team)) is None:
            return gate_screens.sign_in(request, team)
        try:
            team.admit(claims)
        except NotAdmittedError as refusal:
            return gate_screens.refused(str(refusal), team)
        return self.app

    def _for_websocket(self, socket: HTTPConnection) -> ASGIApp:
        if (member := self._member(socket)) is None:
            return WebSocketClose()
        return partial(_connect, self.app, lambda: self._member(socket) == member)

    def _member(self, socket: HTTPConnection) -> Member | None:
        team = self._team()
        if team and socket.headers.get("origin") == team.origin:
            with suppress(NotAdmittedError):
                return team.admit(self._sign_ins.claims(socket.cookies, team) or {})
        return None

    def _team(self) -> Team | None:
        try:
            team, self._last_problem = current_team(), ""
        except SetupError as error:
            if str(error) != self._last_problem:
                logging.getLogger(__name__).error("%s Until then nobody is let in.", error)
            team, self._last_problem = None, str(error)
        return team


async def _connect(
    app: ASGIApp, is_unchanged: Callable[[], bool], scope: Scope, receive: Receive, send: Send
) -> None:
    """Streamlit looks at the cookie once. Here each message, and the clock, checks it again."""
    is_open = True

    async def receive_while_admitted() -> Message:
        nonlocal is_open
        coming = asyncio.ensure_future(receive())
        try:
            while True:
                await asyncio.wait([coming], timeout=_CHECK_SECONDS)
                if coming.done() and coming.result()["type"] != "websocket.receive":
                    return coming.result()
                if not is_unchanged():
                    is_open = False
                    await _reload_page(send)
                    return {"type": "websocket.disconnect", "code": 1008}
                if coming.done():
                    return coming.result()
        finally:
            coming.cancel()

    async def send_while_open(message: Message) -> None:
        if is_open:
            await send(message)

    await app(scope, receive_while_admitted, send_while_open)


async def _reload_page(send: Send) -> None:
    """This clears the screen. The page comes back with the new role, or with the reason why not."""
    redirect = ForwardMsg()
    redirect.auth_redirect.url = ""
    with suppress(OSError, RuntimeError):  # the browser has just left
        await send({"type": "websocket.send", "bytes": redirect.SerializeToString()})
        await send({"type": "websocket.close", "code": 1008})
