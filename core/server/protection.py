"""What stands between a request and Streamlit, however the dashboard was started."""

from importlib.util import find_spec
from urllib.parse import urlsplit

from starlette.middleware import Middleware
from streamlit import config

from ..errors import InputError
from ..formatting import quoted
from .addresses import OwnAddresses, is_loopback
from .gate import Gate
from .headers import SecurityHeaders
from .team import Team, current_team, is_sign_in_wanted


def team_for(address: str | None) -> Team | None:
    """The team of a dashboard that listens there; None where it may go without sign-in."""
    if is_sign_in_wanted():
        team = current_team()
        if not (find_spec("authlib") and find_spec("httpx")):
            raise InputError('Sign-in needs more libraries. Run pip install "streamlit[auth]".')
        return team
    if not is_loopback(address or ""):
        raise InputError(
            f"Listening on {quoted(address) if address else 'every address'} would open your logs "
            "to the network. Set up sign-in first (docs/team.md), or listen on 127.0.0.1."
        )
    return None


def protection(team: Team | None) -> list[Middleware]:
    """Also adds the dashboard's own names to those that Streamlit's WebSocket accepts."""
    own = [urlsplit(team.origin).hostname] if team else [config.get_option("server.address")]
    config.set_option("server.allowedHosts", [*config.get_option("server.allowedHosts"), *own])
    layers = [Middleware(SecurityHeaders), Middleware(OwnAddresses, is_loopback_only=not team)]
    if team:
        config.set_option("server.corsAllowedOrigins", [team.origin])  # a proxy may change Host
        layers.append(Middleware(Gate))
    return layers
