"""Starting the dashboard."""

import os
import socket
import sys
import time
import webbrowser
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

from .housekeeping import collect_seldom

ADDRESS = "127.0.0.1"
OPENING_ADDRESS = "CASETRAIL_OPENING_ADDRESS"  # the query for a visitor who names no log
_APP = Path(__file__).parents[2] / "app.py"


def serve(port: int, *, address: dict[str, str], open_browser: bool) -> None:
    """Runs until it is interrupted."""
    collect_seldom()
    sys.setswitchinterval(0.001)  # or long work would hold up each message to the browser by 5 ms
    from streamlit.web.cli import main as streamlit

    query = os.environ[OPENING_ADDRESS] = urlencode(address)
    url = f"http://{ADDRESS}:{port}/?{query}".rstrip("?")
    Thread(target=_announce_when_up, args=(port, url, open_browser), daemon=True).start()
    # As flags, these win over any Streamlit settings that the user has for other programs.
    options = {
        "server.address": ADDRESS,
        "server.port": port,
        "server.headless": True,
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
    }
    streamlit(["run", str(_APP), *(f"--{name}={value}" for name, value in options.items())])


def _announce_when_up(port: int, url: str, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((ADDRESS, port)).close()
            break
        except OSError:
            time.sleep(0.05)
    print(f"Casetrail is at {url}  (Ctrl+C stops it)", file=sys.stderr, flush=True)
    if open_browser:
        webbrowser.open(url)
