"""Training on labels, and the way to each view of the result."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from core.errors import InputError
from core.features.labels import labels_to_learn_from
from core.formatting import counted, percent
from core.log import EventLog
from core.scoring.classifiers.recipes import RECIPES
from core.scoring.classifiers.training import Training, train_classifier
from pages.widgets.filters.state import Opened
from pages.widgets.lazy_tabs import show_open_tab
from pages.widgets.models.cost import show_cost
from pages.widgets.models.early_warning import show_early_warning
from pages.widgets.models.importance import show_importance
from pages.widgets.models.labels import choose_labels
from pages.widgets.models.leaks import (
    current_exceptions,
    note_leaks,
    offer_to_drop_exceptions,
    show_leaks,
    wants_training,
)
from pages.widgets.models.quality import show_headline, show_models, show_quality
from pages.widgets.models.saving import save_and_apply
from pages.widgets.text import plain_message
from pages.widgets.work import on_request


@dataclass(frozen=True)
class _Settings:
    recipe: str
    balance: bool
    most_features: int | None


def show_training(opened: Opened) -> None:
    try:
        training = _trained(opened)
    except InputError as error:
        st.warning(plain_message(error))
        offer_to_drop_exceptions(opened)
        return
    if training is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Model",
            list(training.trials),
            format_func=lambda name: training.trials[name].title,
            help="The first was fixed before any test. One that you pick for its test result "
            "will do a little worse than that result.",
            width=240,
            key=f"model of {training.recipe}",
            persist_state="session",
        )
        trial = training.trial(name)
        title = f"{trial.title} on {opened.stored.name}"
        save_and_apply(lambda: trial.ranking, title, key="trial")
    show_headline(training, trial)
    note_leaks(opened, training)
    tabs = {
        "How good": lambda: show_quality(opened, trial),
        "All models": lambda: show_models(training),
        "What it leans on": lambda: show_importance(trial),
        "Left out": lambda: show_leaks(opened, training),
        "Cost": lambda: show_cost(opened, training),
        "Early warning": lambda: show_early_warning(opened, training),
    }
    show_open_tab(tabs, key="training tab")


def _trained(opened: Opened) -> Training | None:
    log = choose_labels(opened)
    if log is None:
        return None
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.caption(_labels_in_words(log, opened), width="content")
        settings = _choose_settings()
    put_back, without = current_exceptions(opened)
    train = partial(
        train_classifier, log, **vars(settings), put_back=put_back, without_activities=without
    )
    training = on_request("Train", "Training", train, now=wants_training())
    if training is None:
        st.caption(
            "Models learn what marks the known findings, and are tested on cases that they have "
            "not seen. Your ranking stays as it is until you save one and rank with it."
        )
    return training


def _labels_in_words(log: EventLog, opened: Opened) -> str:
    labels = labels_to_learn_from(log)
    yes, no = int((labels == 1).sum()), int((labels == 0).sum())
    share = percent(yes / (yes + no))
    text = f"{counted(yes, 'finding')} in {counted(yes + no, 'labelled case')} ({share})."
    if unknown := log.n_cases - yes - no:
        text += f" Scored but not learned from: {counted(unknown, 'case')} with no label."
    if opened.selection.view_filters:
        text += " Training uses every case in scope, also those that filters hide."
    return text


def _choose_settings() -> _Settings:
    with st.popover("Training settings", icon=":material/tune:", type="tertiary"):
        recipe = st.radio(
            "Recipe",
            list(RECIPES),
            format_func=lambda name: RECIPES[name].title,
            captions=[recipe.about for recipe in RECIPES.values()],
            key="recipe",
            persist_state="session",
        )
        balance = st.checkbox(
            "Test on equal numbers of findings and other cases",
            help="To compare with published figures. It overstates precision on your real cases.",
            key="balance",
            persist_state="session",
        )
        most_features = st.number_input(
            "Keep only this many features",
            min_value=1,
            value=None,
            placeholder="All",
            key="most features",
            persist_state="session",
        )
    return _Settings(recipe, balance, most_features)
