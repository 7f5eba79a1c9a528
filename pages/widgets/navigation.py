"""The list of pages, and ways to get from one to another with the log in the address."""

import os
from collections.abc import Callable
from typing import NoReturn
from urllib.parse import parse_qsl

import streamlit as st

from core.errors import InputError
from core.server.idle import import_now
from core.server.launch import OPENING_ADDRESS
from core.workspace.store import Workspace
from pages.widgets.access import show_account
from pages.widgets.text import plain, plain_message
from pages.widgets.work import UnfinishedError, begin_page

# Section -> module in `pages` -> title and icon. The module's name is also its address.
_SECTIONS = {
    "": {"load": ("Load", "upload_file")},
    "Explore": {
        "map": ("Process map", "account_tree"),
        "variants": ("Variants", "alt_route"),
        "compare": ("Compare", "compare_arrows"),
        "behaviour": ("Behaviour", "groups"),
    },
    "Rank": {
        "ranking": ("Ranking", "format_list_numbered"),
        "models": ("Models", "tune"),
        "segments": ("Segments", "bubble_chart"),
    },
    "Review": {"review": ("Review", "fact_check"), "case": ("Case", "search")},
    "Report": {"audit": ("Audit", "rule"), "report": ("Report", "description")},
}
PAGES = {name: entry for section in _SECTIONS.values() for name, entry in section.items()}
_KEPT_IN_ADDRESS = ("log", "scope", "view", "method", "fit")


def run_current_page() -> None:
    sections = {title: [_page(name) for name in names] for title, names in _SECTIONS.items()}
    page = st.navigation(sections, expanded=True)
    show_account()
    _keep_address()
    page.run()


def go_to(name: str, **address: str) -> NoReturn:
    """Open another page, as in `go_to("case", case="173688")`."""
    st.switch_page(_page(name), query_params=kept_address() | address)


def link_to(name: str, label: str, **address: str) -> None:
    icon = f":material/{PAGES[name][1]}:"
    st.page_link(_page(name), label=plain(label), icon=icon, query_params=kept_address() | address)


def set_address(name: str, value: str | None) -> None:
    """Change a part of the address that follows the user from page to page."""
    st.session_state[f"address {name}"] = value
    if value:
        st.query_params[name] = value
    else:
        st.query_params.pop(name, None)


def switch_log(log_id: str | None) -> None:
    """Open another log, without the choices that were made for the last one."""
    for name in _KEPT_IN_ADDRESS:
        set_address(name, log_id if name == "log" else None)


def reopen_at(name: str, address: dict[str, str]) -> NoReturn:
    """Open a page at an address from `kept_address`, in place of the present one."""
    for part in _KEPT_IN_ADDRESS:
        set_address(part, address.get(part))
    go_to(name)


def kept_address() -> dict[str, str]:
    return {name: st.query_params[name] for name in _KEPT_IN_ADDRESS if name in st.query_params}


def _keep_address() -> None:
    # The menu drops the query string, so the session puts it back.
    source = st.query_params.to_dict()
    for name, opening in parse_qsl(os.environ.get(OPENING_ADDRESS, "")):
        st.session_state.setdefault(f"address {name}", opening)
    if "log" not in source:
        source = {name: st.session_state.get(f"address {name}", "") for name in _KEPT_IN_ADDRESS}
    for name in _KEPT_IN_ADDRESS:
        value = source.get(name)
        st.session_state[f"address {name}"] = value
        if value and name not in st.query_params:
            st.query_params[name] = value


def _page(name: str) -> st.Page:
    title, icon = PAGES[name]
    return st.Page(
        shown(name), title=title, icon=f":material/{icon}:", url_path=name, default=name == "load"
    )


def shown(name: str) -> Callable[[], None]:
    def show() -> None:
        begin_page()
        try:
            # On demand, so the first page is quick.
            if Workspace.default().has_run(st.query_params.get("log", "")):
                import_now("pages.widgets.merged_pages").show(name)
            else:
                import_now(f"pages.{name}").show()
                import_now("pages.widgets.next_step").show_next_step(name)
        except InputError as error:
            st.error(plain_message(error))
        except UnfinishedError:
            st.stop()  # unlike returning, this keeps the state of the widgets that were not drawn

    return show
