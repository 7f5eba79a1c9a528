"""The dashboard: navigation, and the wiring of core/server."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from core.errors import InputError
from core.server.housekeeping import collect_when_quiet
from core.server.idle import drawing_a_page
from core.server.protection import protection, team_for
from pages.widgets.access import require_member, require_sign_in
from pages.widgets.ahead import after_a_page, import_first_page
from pages.widgets.look import apply_look
from pages.widgets.navigation import run_current_page
from pages.widgets.text import plain


def main() -> None:
    apply_look()
    require_member()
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
    if isinstance(error, InputError):  # from a callback, which runs before the page can catch it
        st.error(plain(f"{error} Reload the page to go on."))
        return True
    st.error(
        "Casetrail could not finish this page. Your log is safe: reload the page, or go back to "
        "Load. The details are in the terminal that started Casetrail."
    )
    return True


def _middleware() -> list[Middleware]:
    """Ends the process, before any request is answered, if it may not listen where it was told."""
    try:
        team = team_for(st.get_option("server.address"))
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    if team:
        require_sign_in()
    return protection(team)


app = st.App(main, lifespan=_lifespan, middleware=_middleware(), on_script_error=_explain)
