"""Who is reviewing: the person signed in, or else a name that they type.

The browser remembers a typed name, so that a shared link never carries it.
"""

from urllib.parse import unquote

import streamlit as st

from core.workspace.history import LONGEST_NAME
from pages.widgets import access
from pages.widgets.text import plain

_COOKIE = "casetrail_reviewer"
_REMEMBER = f"""export default function ({{ data }}) {{
  const name = encodeURIComponent(data.name);
  document.cookie = `{_COOKIE}=${{name}}; path=/; max-age=2592000; samesite=strict`;
}}"""


def current_reviewer() -> str:
    """The name that verdicts are recorded under; empty for a viewer, or until one is given."""
    if member := access.signed_in():
        return member.signature if member.is_reviewer else ""
    if not access.may_change():
        return ""
    if "reviewer" not in st.session_state:
        remembered = st.context.cookies.get(_COOKIE)
        name = unquote(remembered) if isinstance(remembered, str) else ""
        st.session_state["reviewer"] = name.strip()[:LONGEST_NAME]
    return str(st.session_state["reviewer"])


def ask_name(action: str) -> None:
    if not access.may_change():
        st.info("As a viewer, you can read verdicts and outcomes. Only a reviewer can give them.")
        return
    with st.form(f"reviewer {action}", border=False, width="content"):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        key = f"reviewer name {action}"
        row.text_input("Your name", max_chars=LONGEST_NAME, key=key, width=260)
        row.form_submit_button(action, type="primary", on_click=_take_name, args=(key,))


def show_reviewer(reviewer: str) -> None:
    """The name, with a way to change it. A signed-in name is in the sidebar, and is fixed."""
    if access.signed_in():
        return
    with st.popover(plain(reviewer), icon=":material/person:", help="Who is reviewing"):
        ask_name("Change reviewer")
    run_script("reviewer_name", _REMEMBER, name=reviewer)


def run_script(title: str, script: str, /, **data: object) -> None:
    """JavaScript that draws nothing, and takes no room."""
    st.html(f"<style>.st-key-{title} {{ position: absolute }}</style>")
    st.components.v2.component(title, js=script)(data=data, key=title, width="content")


def _take_name(key: str) -> None:
    if name := " ".join(st.session_state[key].split()):
        st.session_state["reviewer"] = name
