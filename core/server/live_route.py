"""`POST /score`: a token, limits on size and rate, and an answer for every fault."""

import asyncio
import logging
import math
from collections.abc import Callable
from hmac import compare_digest
from time import monotonic
from traceback import format_tb
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from ..errors import InputError
from .headers import SecurityHeaders

TOKEN_SETTING = "CASETRAIL_TOKEN"
SHORTEST_TOKEN = 32
MAX_BYTES = 1_000_000
DEFAULT_RATE = 25  # requests a second
_BODY_SECONDS = 10
_NOT_KEPT = {"Cache-Control": "no-store"}


class Bucket:
    """Lets through `rate` requests a second, and a burst of one second's worth."""

    def __init__(self, rate: float, clock: Callable[[], float] = monotonic) -> None:
        self._rate, self._clock, self._size = rate, clock, max(rate, 1)
        self._left, self._filled_at = self._size, clock()

    def seconds_to_wait(self) -> float:
        """Zero lets one request through."""
        now = self._clock()
        self._left = min(self._size, self._left + (now - self._filled_at) * self._rate)
        self._filled_at = now
        if self._left < 1:
            return (1 - self._left) / self._rate
        self._left -= 1
        return 0


def check_token(token: str) -> None:
    if len(token) < SHORTEST_TOKEN or not (token.isascii() and token.isprintable()) or " " in token:
        raise InputError(
            f"Set {TOKEN_SETTING} to a secret of {SHORTEST_TOKEN} or more letters and digits, "
            "such as `openssl rand -hex 32` prints. Callers send it as a bearer token."
        )


def scoring_app(score: Callable[[str], dict[str, Any]], token: str, rate: float) -> Starlette:
    check_token(token)
    bucket = Bucket(rate)

    async def answer(request: Request) -> JSONResponse:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), token.encode()):
            message = "Send the token in the header Authorization: Bearer TOKEN."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        # Counted after the token, so that strangers cannot use up the rate.
        if wait := bucket.seconds_to_wait():
            message = f"There were more than the limit of {rate:g} requests a second."
            raise HTTPException(429, message, {"Retry-After": str(math.ceil(wait))})
        text = await _body(request)
        try:
            return JSONResponse(score(text), headers=_NOT_KEPT)
        except InputError as error:
            raise HTTPException(422, str(error)) from None
        except Exception as error:  # its message may quote the case, so only its place is logged
            logging.error(
                "%s in\n%s", type(error).__name__, "".join(format_tb(error.__traceback__))
            )
            raise HTTPException(
                500, "The case could not be scored. See the server's log."
            ) from None

    return Starlette(
        routes=[Route("/score", answer, methods=["POST"])],
        middleware=[Middleware(SecurityHeaders)],
        exception_handlers={HTTPException: _refusal},
    )


async def _body(request: Request) -> str:
    content = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                content += chunk
                if len(content) > MAX_BYTES:
                    message = f"The request is larger than the limit of {MAX_BYTES:,} bytes."
                    raise HTTPException(413, message)
        return content.decode("utf-8-sig")
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(
            408, f"The request took over {_BODY_SECONDS} seconds to send."
        ) from None
    except UnicodeDecodeError:
        raise HTTPException(422, "The request is not in UTF-8.") from None


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, HTTPException)
    return JSONResponse(
        {"error": error.detail}, error.status_code, {**_NOT_KEPT, **(error.headers or {})}
    )
