"""The real dashboard, started by the real command."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Thread


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running_dashboard(folder, port):
    """With its workspace and its secrets in this folder. It is killed afterwards."""
    command = [Path(sys.executable).with_name("casetrail"), "--port", str(port), "--no-browser"]
    settings = os.environ | {
        "CASETRAIL_WORKSPACE": str(folder / "workspace"),
        "STREAMLIT_SECRETS_FILES": str(folder / "secrets.toml"),  # never the developer's own
    }
    settings.pop("POLARS_MAX_THREADS", None)  # which `make test` sets, for speed
    with subprocess.Popen(command, cwd=folder, env=settings, stderr=subprocess.PIPE) as server:
        try:
            assert any(b"Casetrail is at" in line for line in server.stderr)
            Thread(
                target=lambda: [print(line.decode()) for line in server.stderr], daemon=True
            ).start()
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
