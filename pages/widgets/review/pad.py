"""The note and the three buttons with which a verdict is given."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path

import streamlit as st

from core.errors import InputError
from core.formatting import day_and_time
from core.workspace.history import Entry, Verdict
from core.workspace.marks import LONGEST_NOTE
from core.workspace.store import StoredLog, Workspace
from core.workspace.verdicts import Verdicts
from pages.widgets.review.reviewer import run_script
from pages.widgets.text import plain, plain_message

UNDO_KEY = "Z"
_LOOKS: dict[Verdict, tuple[str, str, str]] = {
    "key item": ("K", "flag", "orange"),
    "not a key item": ("N", "check", "green"),
    "unsure": ("U", "question_mark", "gray"),
}
# The buttons fade in over the pause in which verdict_keys.js ignores them.
_FADE = """<style>@keyframes verdict-ready { from { opacity: 0.3 } }
[class*='st-key-verdict-press-'] button { animation: verdict-ready 0.4s ease-in }</style>"""


def verdict_pad(stored: StoredLog, case_id: str, reviewer: str, *, shortcuts: bool) -> None:
    """Its widgets belong to this one case, so a late press cannot reach another."""
    verdicts, token = Verdicts(Workspace.default(), stored), _token(stored, case_id, reviewer)
    standing = verdicts.standings().get(case_id)
    own = standing.opinion_of(reviewer) if standing else None
    note_key, ask_key = f"verdict-note-{token}", f"verdict-ask-{token}"

    def give(verdict: Verdict) -> None:
        note, asks = st.session_state[note_key].strip(), st.session_state[ask_key]
        with saving():
            now = verdicts.standings().get(case_id)
            last = now.opinion_of(reviewer) if now else None
            given = (verdict, note, asks)
            if not last or (last.verdict, last.note, last.asks_second_opinion) != given:
                verdicts.record(
                    case_id, verdict, reviewer=reviewer, note=note, asks_second_opinion=asks
                )

    keys = [*(key for key, _, _ in _LOOKS.values()), UNDO_KEY] if shortcuts else []
    run_script("verdict_keys", _script(), shown=token, keys=keys)
    st.html(_FADE)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            "Note",
            value=own.note if own else "",
            placeholder="Note (optional). Press Enter, then give the verdict",
            max_chars=LONGEST_NOTE,
            autocomplete="off",
            label_visibility="collapsed",
            key=note_key,
            persist_state="session",
        )
        for verdict, (key, icon, _) in _LOOKS.items():
            st.button(
                verdict.capitalize(),
                icon=f":material/{icon}:",
                type="primary" if own and own.verdict == verdict else "secondary",
                shortcut=key if shortcuts else None,
                key=f"verdict-press-{key}-{token}",
                on_click=give,
                args=(verdict,),
            )
        st.checkbox(
            "Ask for a second opinion",
            value=bool(own and own.asks_second_opinion),
            help="Another reviewer gets this case next, without seeing your verdict.",
            key=ask_key,
            persist_state="session",
        )


def undo_button(
    stored: StoredLog,
    entry: Entry,
    *,
    shortcut: bool = False,
    then: Callable[[], None] = lambda: None,
) -> None:
    """The note comes back into the pad, to be given again or changed."""

    def undo() -> None:
        token = _token(stored, entry.case_id, entry.reviewer)
        st.session_state[f"verdict-note-{token}"] = entry.note
        with saving():
            Verdicts(Workspace.default(), stored).undo(entry, reviewer=entry.reviewer)
            then()

    st.button(
        "Undo",
        icon=":material/undo:",
        type="tertiary",
        shortcut=UNDO_KEY if shortcut else None,
        key=f"verdict-press-undo-{entry.id}",
        on_click=undo,
    )


def badge(status: str) -> str:
    colour = next((look[2] for name, look in _LOOKS.items() if name == status), "red")
    return f":{colour}-badge[{status.capitalize()}]"


def in_words(entry: Entry) -> str:
    """A verdict as Markdown, with who gave it and when."""
    origin = f", from {entry.origin}" if entry.origin else ""
    when = f"{entry.reviewer}, {day_and_time(entry.time)}{origin}"
    return f"{badge(str(entry.verdict))} {plain(entry.note)} :gray[{plain(when)}]"


@contextmanager
def saving() -> Iterator[None]:
    """For callbacks, which cannot draw: keeps a refusal for `show_problem`."""
    try:
        yield
    except InputError as error:
        st.session_state["review problem"] = str(error)


def show_problem() -> None:
    place = st.empty()  # always there, so that what follows keeps its place and its state
    if problem := st.session_state.pop("review problem", None):
        place.error(plain_message(problem))


def _token(stored: StoredLog, case_id: str, reviewer: str) -> str:
    whose = (stored.sha256, stored.case_key, case_id, reviewer.casefold())
    return sha256(repr(whose).encode()).hexdigest()[:16]


@cache
def _script() -> str:
    return (Path(__file__).parents[3] / "assets" / "verdict_keys.js").read_text(encoding="utf-8")
