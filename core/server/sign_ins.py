"""Which of Streamlit's signed cookies still count. By itself it would trust each for 30 days."""

import json
from collections.abc import Mapping
from time import time
from typing import Any

from streamlit.auth_util import get_cookie_with_chunks, get_signing_secret
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import (
    AUTH_COOKIE_MAX_AGE_SECONDS,
    USER_COOKIE_NAME,
)

from .team import Team

_DAY_SECONDS = 86_400


class SignIns:
    """Sign-outs are kept in memory, so a sign-in from before the server's start has ended too."""

    def __init__(self) -> None:
        self._began = time() - 2  # cookies are dated in whole seconds
        self._ended: dict[bytes, float] = {}

    def claims(self, cookies: Mapping[str, str], team: Team) -> dict[str, Any] | None:
        """What the provider said of this browser's user; None if they are not signed in."""
        content = self._content(cookies, team)
        if content is None or content in self._ended:
            return None
        claims: dict[str, Any] = json.loads(content)
        return claims if claims.get("origin") == team.origin else None

    def end(self, cookies: Mapping[str, str], team: Team) -> None:
        """For the browser's other tabs, and for any copy of its cookie."""
        oldest = time() - AUTH_COOKIE_MAX_AGE_SECONDS
        self._ended = {content: at for content, at in self._ended.items() if at > oldest}
        if content := self._content(cookies, team):  # each sign-in has its own nonce
            self._ended[content] = time()

    def _content(self, cookies: Mapping[str, str], team: Team) -> bytes | None:
        secret = get_signing_secret()
        days = min(team.hours * 3600, time() - self._began) / _DAY_SECONDS
        return get_cookie_with_chunks(
            lambda name: decode_signed_value(secret, name, cookies.get(name, ""), days),
            USER_COOKIE_NAME,
        )
