"""Which addresses the dashboard listens on, and which names it answers to."""

from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed


def is_loopback(host: str) -> bool:
    """Any name but localhost could come to mean another address."""
    try:
        address = ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


class OwnAddresses:
    """Streamlit checks the host of its WebSocket only; downloads and uploads need it too."""

    def __init__(self, app: ASGIApp, *, is_loopback_only: bool) -> None:
        self.app, self._is_loopback_only = app, is_loopback_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] != "lifespan" and (refusal := self._refusal(scope)):
            is_http = scope["type"] == "http"
            answer = PlainTextResponse(refusal, 400) if is_http else WebSocketClose()
        await answer(scope, receive, send)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        # A server such as uvicorn binds where it is told, whatever Streamlit's settings say.
        if self._is_loopback_only and not is_loopback(scope["server"][0]):
            return "Without sign-in, Casetrail answers on this computer only."
        if not is_host_allowed(headers.get("host")):
            return "Casetrail does not answer to this host name."
        # Before it refused a foreign page, Streamlit would ask an outside service for its address.
        origin = headers.get("origin") if scope["type"] == "websocket" else None
        if origin and not is_host_allowed(origin.partition("://")[2]):
            return "Another site may not connect."
        return None
