"""The real dashboard, served by the real command, in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 40_000


@pytest.fixture(scope="session")
def dashboard(tmp_path_factory):
    """The address of a running dashboard."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder = tmp_path_factory.mktemp("dashboard")
    command = [Path(sys.executable).with_name("casetrail"), "--port", str(port), "--no-browser"]
    settings = os.environ | {"CASETRAIL_WORKSPACE": str(folder / "workspace")}
    with subprocess.Popen(command, cwd=folder, env=settings, stderr=subprocess.PIPE) as server:
        try:
            assert any(b"Casetrail is at" in line for line in server.stderr)
            Thread(
                target=lambda: [print(line.decode()) for line in server.stderr], daemon=True
            ).start()
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture(scope="session")
def chromium():
    path = os.environ.get("CASETRAIL_TEST_BROWSER") or shutil.which("chromium")
    if not path:
        pytest.skip("install Chromium, or set CASETRAIL_TEST_BROWSER to a Chrome or Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET, "--disable-quic"])


@pytest.fixture
def page(chromium, dashboard):
    """A tab on the Load page. The test fails if it asks for anything outside the dashboard."""
    context = chromium.new_context(viewport={"width": 1440, "height": 1000})
    context.set_default_timeout(PATIENCE_MS)
    requested = []
    context.on("request", lambda request: requested.append(request.url))
    tab = context.new_page()
    tab.goto(dashboard)
    yield tab
    context.close()
    own = (dashboard, "data:", "blob:")
    assert [url for url in requested if not url.startswith(own) or "leak.png" in url] == []
