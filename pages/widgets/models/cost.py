"""The model and threshold of least cost."""

import math

import streamlit as st

from core.drawing.classifier_charts import cost_by_threshold
from core.errors import InputError
from core.formatting import counted, money
from core.scoring.classifiers.training import Training
from core.scoring.cost import Costs, LeastCost, cheapest_model
from pages.widgets.chart import chart
from pages.widgets.filters.state import Opened
from pages.widgets.models.saving import save_and_apply
from pages.widgets.text import plain, plain_message


def show_cost(opened: Opened, training: Training) -> None:
    st.write(
        "Say what it costs to review a case in vain and to miss a finding. You get the model and "
        "the lowest score to flag that would have cost least."
    )
    with st.container(horizontal=True, gap="medium"):
        false_alarm, false_alarm_share = _ask(opened, "A false alarm costs")
        miss, miss_share = _ask(opened, "A miss costs")
    try:
        costs = Costs(
            false_alarm=false_alarm,
            false_alarm_share=false_alarm_share,
            miss=miss,
            miss_share=miss_share,
        )
        found = cheapest_model(training, costs)
    except InputError as error:
        st.info(plain_message(error))
        return
    trial = training.trial(found.model)
    words, curve = st.columns([2, 3], gap="large")
    with words:
        if math.isinf(found.threshold):
            st.markdown("**At these costs it is cheapest to flag no case.**")
        else:
            st.markdown(f"**Use {trial.title}, and flag scores of {found.threshold:.3g} or more.**")
        _show_costs(found)
        save_and_apply(
            lambda: trial.ranking,
            f"{trial.title} on {opened.stored.name}",
            key="cost",
            label="Save it with this threshold",
            threshold=found.threshold,
        )
    with curve:
        chart(cost_by_threshold(found), key="cost")


def _ask(opened: Opened, label: str) -> tuple[float, float]:
    key, share = f"{label} {opened.stored.id}", 0.0
    fixed = st.number_input(
        label, 0.0, value=None, step=10.0, width=200, key=key, persist_state="session"
    )
    if opened.selection.scope.has_amounts:
        share = st.number_input(
            "plus this % of its amount",
            0.0,
            step=5.0,
            width=200,
            key=f"{key} share",
            persist_state="session",
        )
    return fixed or 0.0, share / 100


def _show_costs(found: LeastCost) -> None:
    cost, none, every = (
        plain(money(value, found.currency))
        for value in (found.cost, found.cost_of_flagging_none, found.cost_of_flagging_all)
    )
    cases = counted(found.n_cases, "case")
    st.metric(f"Cost on {cases}{' of the latest period' if found.tested_on else ''}", cost)
    st.markdown(
        f"{found.caught:,} caught, {found.misses:,} missed and "
        f"{counted(found.false_alarms, 'false alarm')}. Flagging no case would cost {none}, and "
        f"flagging all {every}."
    )
    if found.cost > min(found.cost_of_flagging_none, found.cost_of_flagging_all):
        st.warning("On these cases the model saved nothing: one of those two was cheaper.")
    note = (
        "The choice was made on earlier cases, and only then tried on these."
        if found.tested_on
        else "Each fifth of the cases is costed by a choice made on the others."
    )
    if found.without_amount:
        note += f" Counted at the median amount: {counted(found.without_amount, 'case')} with none."
    st.caption(note)
