"""Who is at this browser, and what they may do."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.errors import InputError
from core.permission import judge_with
from core.server.team import Member, current_team
from pages.widgets.text import plain

# A tab that was asleep or cut off when its sign-in ended would show only "status 401".
_RELOAD_WHEN_SIGNED_OUT = """<script>window.casetrailSignInWatch ??= setInterval(async () => {
  if (document.querySelector("[data-test-connection-state=CONNECTED]")) return;
  const answer = await fetch("_stcore/health", { cache: "no-store" }).catch(() => null);
  if ([401, 403].includes(answer?.status)) location.reload();
}, 2000)</script>"""

_needs_sign_in = False


def require_sign_in() -> None:
    """For the life of the process, so that secrets which go missing open nothing."""
    global _needs_sign_in
    _needs_sign_in = True
    judge_with(may_change)


def signed_in() -> Member | None:
    """None without sign-in, and outside a page's run, as in a download's callable."""
    if not _needs_sign_in or not get_script_run_ctx(suppress_warning=True):
        return None
    try:
        return current_team().admit(st.user) if st.user.get("is_logged_in") else None
    except InputError:
        return None


def may_change() -> bool:
    """Whether they may change what is stored. Without sign-in, everyone may."""
    member = signed_in()
    return member.is_reviewer if member else not _needs_sign_in


def require_member() -> None:
    """Ends the run of a session without a member, such as one that has just signed out."""
    if _needs_sign_in and not signed_in():
        st.navigation([st.Page(lambda: None, title="Signed out")], position="hidden")
        st.info("You are signed out. Reload the page to sign in.")
        st.stop()


def show_account() -> None:
    if member := signed_in():
        role = "Reviewer" if member.is_reviewer else "Viewer (read only)"
        with st.sidebar.container(gap="xxsmall"):
            st.caption(f"**{plain(member.name or member.email)}**  \n{role}")
            st.button(
                "Sign out",
                icon=":material/logout:",
                type="tertiary",
                help=plain(f"Signed in as {member.email}"),
                on_click=st.logout,
            )
            st.html(_RELOAD_WHEN_SIGNED_OUT, unsafe_allow_javascript=True)
