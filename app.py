"""The dashboard: navigation, and the wiring of core/server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from core.server.headers import SecurityHeaders
from core.server.housekeeping import collect_when_quiet
from core.server.idle import drawing_a_page
from pages.widgets.ahead import after_a_page, import_first_page
from pages.widgets.navigation import run_current_page


def main() -> None:
    # Without an icon of our own, the browser would ask Google for each page's.
    icon = Path(__file__).parent / "assets" / "icon.svg"
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=230)
    st.html("<style>.stMainBlockContainer { padding: 4rem 2.5rem 3rem }</style>")
    try:
        with drawing_a_page():
            run_current_page()
            after_a_page()
    finally:
        collect_when_quiet()


@asynccontextmanager
async def _lifespan(app: st.App) -> AsyncIterator[None]:
    import_first_page()  # while the browser loads its own part
    yield


def _explain(error: Exception) -> bool:
    st.error(
        "Casetrail could not finish this page. Your log is safe: reload the page, or go back to "
        "Load. The details are in the terminal that started Casetrail."
    )
    return True


app = st.App(
    main,
    lifespan=_lifespan,
    middleware=[
        Middleware(SecurityHeaders),
        # Streamlit checks the host of its WebSocket only; downloads and uploads need it too.
        Middleware(TrustedHostMiddleware, allowed_hosts=st.get_option("server.allowedHosts")),
    ],
    on_script_error=_explain,
)
