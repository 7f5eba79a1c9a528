"""Starting the dashboard."""

import logging
import os
import socket
import sys
import time
import webbrowser
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

from streamlit import config

from ..errors import InputError
from ..formatting import quoted
from .housekeeping import collect_seldom
from .protection import team_for
from .team import Team

ADDRESS = "127.0.0.1"
OPENING_ADDRESS = "CASETRAIL_OPENING_ADDRESS"  # the query for a visitor who names no log
_APP = Path(__file__).parents[2] / "app.py"
_USUAL_PORTS = range(8501, 8601)
_REACHED_AT = {"0.0.0.0": ADDRESS, "::": "::1"}


def check_host(host: str) -> Team | None:
    """The check that the app makes as it starts, for before a log is read or a port is opened."""
    config._main_script_path = str(_APP)  # as `streamlit run` does, so the same secrets are found
    # Looking into the secrets loads Streamlit's settings. It would ask for a restart when it gets
    # the server's, though it does apply them.
    logging.getLogger("streamlit.config").addFilter(lambda r: "restart" not in str(r.msg))
    return team_for(host)


def free_port(host: str, wanted: int | None) -> int:
    if not _is_free(host, 0):
        raise InputError(f"{quoted(host)} is not an address of this computer. Check --host.")
    for port in [wanted] if wanted else _USUAL_PORTS:
        if _is_free(host, port):
            return port
    raise InputError(f"Port {wanted or _USUAL_PORTS[0]} is in use. Choose another with --port.")


def serve(
    host: str, port: int, *, team: Team | None, address: dict[str, str], open_browser: bool
) -> None:
    """Runs until it is interrupted."""
    collect_seldom()
    sys.setswitchinterval(0.001)  # or long work would hold up each message to the browser by 5 ms
    from streamlit.web.cli import main as streamlit

    query = os.environ[OPENING_ADDRESS] = urlencode(address)
    own = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    url = f"{team.origin + team.base if team else own}/?{query}".rstrip("?")
    where = f"{url}, with sign-in, and listens on {own}" if team else url
    Thread(
        target=_announce_when_up,
        args=((_REACHED_AT.get(host, host), port), where, url if open_browser else None),
        daemon=True,
    ).start()
    # As flags, these win over any Streamlit settings that the user has for other programs.
    options = {
        "server.address": host,
        "server.port": port,
        "server.headless": True,
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
    }
    streamlit(["run", str(_APP), *(f"--{name}={value}" for name, value in options.items())])


def _is_free(host: str, port: int) -> bool:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, TypeError):  # the latter for a name that cannot be encoded
        return False
    return True


def _announce_when_up(server: tuple[str, int], where: str, url_to_open: str | None) -> None:
    while True:
        try:
            socket.create_connection(server).close()
            break
        except OSError:
            time.sleep(0.05)
    print(f"Casetrail is at {where}  (Ctrl+C stops it)", file=sys.stderr, flush=True)
    if url_to_open:
        webbrowser.open(url_to_open)
