"""Ways to get rules without building each: templates, suggestions and rule files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import streamlit as st

from core.audit.rules.hits import whole_cases
from core.audit.rules.rule import parse_rules, rules_as_toml
from core.audit.rules.suggestions import FEWEST_CASES, Suggestion, suggest_rules
from core.audit.rules.templates import TEMPLATES, Template
from core.conditions.attributes import column_names
from core.errors import InputError
from core.formatting import counted, listed, shortened
from pages.widgets.access import may_change
from pages.widgets.download import download
from pages.widgets.filters.state import Opened
from pages.widgets.rules.state import add_rules, current_rules, hits_of, set_rules
from pages.widgets.text import plain, plain_message
from pages.widgets.work import UnfinishedError, awaited, dialog, is_dialog_open


@dialog("Start from a template", width="large")
def open_templates(opened: Opened) -> None:
    log = opened.selection.whole
    templates = {name: Template(name) for name in TEMPLATES}
    fits = [sum(map(bool, one.guess(log).values())) for one in templates.values()]
    name = st.radio(
        "Process",
        TEMPLATES,
        index=fits.index(max(fits)),
        format_func=TEMPLATES.__getitem__,
        horizontal=True,
    )
    template, (left, right) = templates[name], st.columns([3, 2], gap="medium")
    left.caption("Match the template's steps and columns to yours. Leave empty what you lack.")
    columns = left.columns(2)
    matched: dict[str, str | list[str]] = {}
    for place, (word, guess) in enumerate(template.guess(log).items()):
        is_step = template.names[word] == "step"
        matched[word] = columns[place % 2].multiselect(
            word if is_step else f"{word} (a column)",
            log.activities if is_step else column_names(log),
            guess,
            key=f"template {opened.stored.id} {name} {word}",
        )
    with right, _errors_shown():
        fitted = template.fit(log, matched)
        lines = [
            f"- {plain(rule)}: **{counted(count, 'hit')}**"
            for rule, count in hits_of(opened, fitted.rules).counts().items()
        ]
        lines += [f"- :gray[{plain(f'{rule}. {why}')}]" for rule, why in fitted.left_out.items()]
        st.markdown("\n".join(lines))
        st.caption("Limits and hours are examples. Edit each rule to set your own.")
        taken = {rule.name for rule in current_rules(opened)}
        new = [rule for rule in fitted.rules if rule.name not in taken]
        if len(new) < len(fitted.rules):
            st.caption("Rules that you already have under these names stay as they are.")
        if st.button(f"Add {counted(len(new), 'rule')}", type="primary", disabled=not new):
            add_rules(opened, new)
            st.rerun()


def offer_suggestions(opened: Opened, *, is_asked: bool) -> None:
    """Opens them once they are found. A dialog could not hear a click on Cancel meanwhile."""
    key = f"wants suggestions {opened.key}"
    if is_asked:
        st.session_state[key] = True
    if not st.session_state.get(key):
        return
    log = whole_cases(opened.selection.whole, opened.selection.scope_filters)
    with suppress(UnfinishedError):
        found = awaited("Looking for habits", suggest_rules, log)
        del st.session_state[key]
        if not is_dialog_open():
            _show_suggestions(opened, found)


@dialog("Rules that this log almost always obeys", width="medium")
def _show_suggestions(opened: Opened, found: list[Suggestion]) -> None:
    known = {rule.condition for rule in current_rules(opened)}
    new = [one for one in found if one.rule.condition not in known]
    if not new:
        st.info(
            f"Nothing to suggest. A habit needs {FEWEST_CASES} cases or more, of which a few "
            "break it. Start from a template, or write a rule."
        )
        return
    st.caption("A habit is not a policy. Tick those whose exceptions deserve a look.")
    chosen = []
    for one in new:
        ids = listed(map(shortened, one.exceptions.head(3)))
        examples = f"{'Such as ' if len(one.exceptions) > 3 else ''}{ids}"
        if st.checkbox(f"{plain(str(one))} :gray[{plain(examples)}]"):
            chosen.append(one.rule)
    with _errors_shown():
        if st.button(f"Add {counted(len(chosen), 'rule')}", type="primary", disabled=not chosen):
            add_rules(opened, chosen)
            st.rerun()


@dialog("The rules as text", width="medium")
def open_text(opened: Opened) -> None:
    saved = rules_as_toml(current_rules(opened))
    upload = st.file_uploader(
        "Add the rules of a file", type="toml", max_upload_size=1, disabled=not may_change()
    )
    with _errors_shown():
        added = rules_as_toml(parse_rules(upload.getvalue())) if upload else ""
        text = st.text_area("TOML", "\n".join(filter(None, (saved, added))), height=340)
        with st.container(horizontal=True):
            is_saving = st.button("Save", type="primary", disabled=not may_change())
            download("Download", text.encode, "rules.toml", inputs=text)
        if is_saving:
            rules = parse_rules(text.encode()) if text.strip() else ()
            set_rules(opened, hits_of(opened, rules).rules)  # only rules that can be checked
            st.rerun()


@contextmanager
def _errors_shown() -> Iterator[None]:
    """A dialog reruns by itself, outside the page that shows errors."""
    try:
        yield
    except InputError as error:
        st.error(plain_message(error))
