"""Streamlit's own sign-in, made to end on the page that was asked for and to say when it fails."""

from urllib.parse import quote, unquote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.user_info import generate_login_redirect_url
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from . import gate_screens
from .team import CALLBACK, Team

_WANTED, _WANTED_SECONDS = "casetrail_wanted", 900  # the cookie that holds the page meanwhile


def start(request: HTTPConnection, team: Team) -> Response:
    """What `st.login` does, for a browser that has no WebSocket yet."""
    response = RedirectResponse(generate_login_redirect_url("default"), 302)
    wanted = quote(request.query_params.get("next", ""), safe="")
    response.set_cookie(_WANTED, wanted, _WANTED_SECONDS, secure=team.is_https, httponly=True)
    return response


def finishing(app: ASGIApp, team: Team) -> ASGIApp:
    """For Streamlit's routes, each of which answers with a redirect when all is well."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        await app(scope, receive, keep)
        status, headers = messages[0]["status"], MutableHeaders(scope=messages[0])
        await _finished(HTTPConnection(scope), team, status, headers)(scope, receive, send)

    return answer


def _finished(request: HTTPConnection, team: Team, status: int, said: MutableHeaders) -> Response:
    cookies = said.getlist("set-cookie")
    wanted = unquote(request.cookies.get(_WANTED, ""))
    # Put after our own origin, a path cannot lead to another site.
    wanted = wanted if wanted.startswith("/") else f"{team.base}/"
    has_answer = "code" in request.query_params or "error" in request.query_params
    is_return = has_answer and request.scope["path"] == team.base + CALLBACK  # not from sign-out
    response: Response
    if status != 302 or (is_return and not any(map(_signs_in, cookies))):
        response = gate_screens.failed(wanted, team)
    elif is_return:
        response = RedirectResponse(team.origin + wanted, 302)
        response.delete_cookie(_WANTED)
    else:
        response = RedirectResponse(said["location"], 302)
    for cookie in cookies:  # Streamlit leaves Secure off, so they would go over plain HTTP too
        response.headers.append("set-cookie", cookie + "; Secure" * team.is_https)
    return response


def _signs_in(cookie: str) -> bool:
    return cookie.startswith(f"{USER_COOKIE_NAME}=") and "Max-Age=0" not in cookie
