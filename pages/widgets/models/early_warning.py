"""How soon in a case a finding can be told."""

from functools import partial

import streamlit as st

from core.drawing.classifier_charts import LATER, SHUFFLED, quality_by_steps
from core.errors import InputError
from core.scoring.classifiers.early_warning import early_warning
from core.scoring.classifiers.training import Training
from pages.widgets.chart import chart
from pages.widgets.filters.state import Opened
from pages.widgets.models.leaks import current_exceptions
from pages.widgets.models.saving import save_and_apply
from pages.widgets.text import plain_message
from pages.widgets.work import on_request


def show_early_warning(opened: Opened, training: Training) -> None:
    log, (put_back, without) = training.log, current_exceptions(opened)
    if log.n_events == log.n_cases:
        st.info("Each case has one step, so there is nothing to warn of sooner.")
        return
    st.write("Could a case be flagged while it still runs? These models see only its first steps.")
    train = partial(early_warning, log, put_back=put_back, without_activities=without)
    try:
        warning = on_request("Train on first steps", "Training on first steps", train)
    except InputError as error:
        st.info(plain_message(error))
        return
    if warning is None:
        return
    later = {stage.steps: stage.later_period for stage in warning.stages if stage.later_period}
    tests = {SHUFFLED: {stage.steps: stage.cross_validation for stage in warning.stages}}
    chart(quality_by_steps({LATER: later} | tests if later else tests), key="early warning")
    st.caption(
        "Each point is tested on the cases that got that far, and its bar is a 95% interval. Save "
        "the model to rank a log of running cases, each on the steps that it has had."
    )
    name = f"Early warning on {opened.stored.name}"
    save_and_apply(lambda: warning.apply_to(log), name, key="early", can_apply=False)
