"""Work that may take a while: off the page's thread, with its progress and a way to cancel it.

A title names the work on the screen. It is also the work's place in the session, so slow work
with other arguments under the same title cancels what it replaces.
"""

from collections import deque
from collections.abc import Callable
from functools import partial, wraps
from threading import TIMEOUT_MAX
from time import monotonic
from typing import Any, Literal, NoReturn, ParamSpec, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.errors import InputError
from core.holding import holder
from core.jobs import Claim
from core.server import idle
from pages.widgets.text import plain

P = ParamSpec("P")
T = TypeVar("T")

_UNNOTICED_SECONDS = 0.25  # from the page's start; a page that is done by then shows no bar
_AT_ONCE_SECONDS = 0.1
_TICK_SECONDS = 0.2
_HELD_RUNS = 3  # a run that is overtaken uses only a part of what its page needs
# Streamlit's own Stop would end the wait and leave the work running.
_WITHOUT_STOP = "<style>[data-testid=stStatusWidget] button { display: none }</style>"
_DIALOG, _BEGAN = "a dialog is open", "the page began"


class UnfinishedError(Exception):
    """Ends the part of a page that needs a result which is not there. The page has said why."""


def awaited(title: str, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """The result of a function that remembers its results itself, as `per_log` does."""
    return _result(title, partial(function, *args, **kwargs), keep=False)


def kept(title: str, work: "partial[T]") -> T:
    """The result of any work, kept in the session until other work takes its title."""
    return _result(title, work, keep=True)


def on_request(label: str, title: str, work: "partial[T]", *, now: bool = False) -> T | None:
    """`kept`, once it has been asked for. Until then, a button and None."""
    claim, button = _claims().get(title), st.empty()
    if not (now or (claim and claim.is_for(work))):
        if not button.button(label, type="primary", key=f"start {title}"):
            return None
        button.empty()
    return kept(title, work)


def discard(title: str) -> None:
    """Forgets this work, and returns once it has ended: the caller may then remove its files."""
    if claim := _claims().pop(title, None):
        claim.cancel()
        claim.ends_within(TIMEOUT_MAX)


def dialog(
    title: str, *, width: Literal["medium", "large"]
) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """`st.dialog`, for one that can open above a wait. It answers no click until the page ends."""

    def decorate(content: Callable[P, None]) -> Callable[P, None]:
        @wraps(content)
        def open_dialog(*args: P.args, **kwargs: P.kwargs) -> None:
            st.session_state[_DIALOG] = True
            st.dialog(title, width=width, on_dismiss="rerun")(content)(*args, **kwargs)

        return open_dialog

    return decorate


def is_dialog_open() -> bool:
    return bool(st.session_state.get(_DIALOG))


def begin_page() -> None:
    """No dialog is open yet, and work on a log that was closed is no longer wanted.

    What the latest runs used is held, or other browsers could push it out and restart its work.
    """
    st.session_state.update({_DIALOG: False, _BEGAN: monotonic()})
    if st.session_state.get("log of the work") != (log_id := st.query_params.get("log")):
        st.session_state["log of the work"] = log_id
        for claim in st.session_state.pop("work", {}).values():
            claim.cancel()
        st.session_state.pop("held", None)
    held: set[object] = set()
    st.session_state.setdefault("held", deque(maxlen=_HELD_RUNS)).append(held)
    holder.set(held)


def _result(title: str, work: "partial[T]", *, keep: bool) -> T:
    claims, place = _claims(), st.empty()
    held = claims.get(title)
    if held and held.is_for(work) and (held.is_cancelled or not held.is_lost):
        claim: Claim[T] = held
    else:
        claim = Claim(work, _presence())
    if claim.is_cancelled:
        _offer_to_restart(place, title)
    # A quick answer, as from memory, leaves the slow work under this title alone.
    is_quick = not keep and claim.ends_within(_AT_ONCE_SECONDS - claim.seconds)
    if claim is not held and not is_quick:
        _claims()[title] = claim  # a run that was overtaken ends here, and changes nothing
        if held:
            held.cancel()
    waited = max(monotonic() - st.session_state.get(_BEGAN, monotonic()), claim.seconds)
    if not claim.ends_within(max(_UNNOTICED_SECONDS - waited, _AT_ONCE_SECONDS - claim.seconds)):
        _watch(place, title, claim)
    if claim.is_lost:  # by a later run of this page
        raise UnfinishedError
    is_spent = not keep
    try:
        return claim.result()
    except InputError as error:
        is_spent = False  # or each rerun would work its way to the same refusal
        raise error.with_traceback(None) from None  # its frames hold the work's tables
    except BaseException:
        is_spent = True
        raise
    finally:
        if is_spent and claims.get(title) is claim:
            del claims[title]


def _watch(place: DeltaGenerator, title: str, claim: Claim[Any]) -> None:
    with place.container(horizontal=True, vertical_alignment="center", key=f"work-{claim.number}"):
        st.html(_WITHOUT_STOP)
        bar = st.empty()
        bar.progress(*_in_words(title, claim))
        st.button("Cancel", key=f"cancel {claim.number}", on_click=_cancel, args=(claim,))
    if is_dialog_open():
        bar.progress(_in_words(title, claim)[0], f"{plain(title)}, in the background")
        raise UnfinishedError
    while not claim.ends_within(_TICK_SECONDS):
        bar.progress(*_in_words(title, claim))  # also where Streamlit ends a run that is overtaken
    place.empty()


def _in_words(title: str, claim: Claim[Any]) -> tuple[float, str]:
    done, doing = claim.state
    details = [doing] * bool(doing and doing != title)
    details += [f"{claim.seconds:,.0f} s"] * (claim.seconds >= 1)
    more = "".join(f" :gray[· {plain(detail)}]" for detail in details)
    return min(max(done, 0.0), 1.0), plain(title) + more


def _cancel(claim: Claim[Any]) -> None:
    idle.drop_guesses()  # or the same work might start again unasked
    claim.cancel()


def _offer_to_restart(place: DeltaGenerator, title: str) -> NoReturn:
    with place.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(f"You cancelled this: {plain(title[0].lower() + title[1:])}.", width="content")
        st.button("Start again", type="primary", key=f"again {title}", on_click=_drop, args=[title])
    raise UnfinishedError


def _drop(title: str) -> None:
    _claims().pop(title, None)


def _claims() -> dict[str, Claim[Any]]:
    claims: dict[str, Claim[Any]] = st.session_state.setdefault("work", {})
    return claims


def _presence() -> Callable[[], bool]:
    """A tab that was closed or reloaded lingers as a session, which must not outvote a Cancel."""
    context = get_script_run_ctx()
    assert context
    return partial(runtime.get_instance().is_active_session, context.session_id)
