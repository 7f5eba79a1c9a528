"""How good the trained models are: on the latest period first, then in shuffled folds."""

import polars as pl
import streamlit as st

from core.drawing.classifier_charts import LATER, SHUFFLED, precision_recall
from core.formatting import counted
from core.progress import Progress, unwatched
from core.scoring.classifiers.evaluation import FEW_FINDINGS, METRIC_TITLES, Evaluation
from core.scoring.classifiers.training import Training, Trial
from pages.widgets.capacity import chosen_capacity
from pages.widgets.chart import chart
from pages.widgets.filters.state import Opened
from pages.widgets.text import plain
from pages.widgets.work import awaited

_MEANINGS = {
    "roc_auc": "How often a finding scores above another case. Chance gives 0.5, and 1 is perfect.",
    "average_precision": "The share of flags that are right, averaged down the list. Chance gives "
    "the share of findings.",
}


def show_headline(training: Training, trial: Trial) -> None:
    later, shuffled = (column.container(border=True, height="stretch") for column in st.columns(2))
    with later:
        st.markdown(f"**{LATER}:** what to expect next")
        if trial.later_period:
            _show_figures(trial.later_period)
            text = f"Tested on {training.period}."
            if (findings := trial.later_period.n_findings) < FEW_FINDINGS:
                text += f" With only {counted(findings, 'finding')}, these figures are rough."
            st.caption(text)
        else:
            st.warning(plain(f"This could not be tested. {training.why_no_period}"))
    with shuffled:
        st.markdown(f"**{SHUFFLED}:** usually too kind")
        _show_figures(trial.cross_validation)
        st.caption(
            f"Each of {training.folds} random parts is tested after learning from the others, "
            "later cases included."
        )
    if trial.caution:
        st.markdown(f"**{trial.caution}**")
    if training.balance:
        st.caption("Both tests use equal numbers of each class, so real precision will be lower.")


def show_quality(opened: Opened, trial: Trial) -> None:
    tests = _tests(trial)
    curve, review = st.columns(2, gap="large")
    with curve:
        chart(precision_recall(tests), key="precision and recall")
        st.caption("Dotted lines show what a random pick would hit.")
    with review:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            test = tests[st.selectbox("Test", list(tests), width=200)]
            usual = chosen_capacity(opened, lambda: trial.ranking) or test.telling_capacity
            capacity = st.number_input("Cases you can review", 1, value=usual, step=10, width=200)
        capacity = min(capacity, len(test.cases))
        st.markdown(plain(test.top_in_words(capacity)))
        _show_confusion(test, capacity)


def show_models(training: Training) -> None:
    st.dataframe(awaited("Working out the intervals", _model_table, training), hide_index=True)
    st.caption(
        f"Figures are for the {next(iter(_tests(training.default))).lower()} unless they say "
        "otherwise. Where the 95% intervals overlap widely, the lead of one model may be luck. "
        "Accuracy and F1 flag scores from 0.5; with few findings, flagging none is accurate too."
    )


def _model_table(training: Training, *, progress: Progress = unwatched) -> pl.DataFrame:
    rows = []
    for done, trial in enumerate(training.trials.values()):
        progress(done / len(training.trials), trial.title)
        row = {"Model": trial.title}
        for place, test in enumerate(_tests(trial).values()):
            for metric in (
                METRIC_TITLES if place == 0 else ("roc_auc", "average_precision", "accuracy")
            ):
                title = METRIC_TITLES[metric] + (", shuffled" if place else "")
                interval = test.interval_in_words(metric) if metric == "roc_auc" else ""
                row[title] = f"{test.metrics[metric]:.3f}{interval and f' ({interval})'}"
        rows.append(row)
    return pl.DataFrame(rows)


def _tests(trial: Trial) -> dict[str, Evaluation]:
    later = {LATER: trial.later_period} if trial.later_period else {}
    return later | {SHUFFLED: trial.cross_validation}


def _show_figures(test: Evaluation) -> None:
    st.markdown(plain(test.top_in_words(test.telling_capacity)))
    chance = {"roc_auc": 0.5, "average_precision": test.labels.mean()}
    for column, metric in zip(st.columns(2), chance, strict=True):
        with column.container(gap=None):
            st.metric(METRIC_TITLES[metric], f"{test.metrics[metric]:.2f}", help=_MEANINGS[metric])
            interval = test.interval_in_words(metric)
            sure = f"95% interval {interval}" if interval else "Too few cases for an interval"
            st.caption(f"{sure}; chance {chance[metric]:.2g}")


def _show_confusion(test: Evaluation, capacity: int) -> None:
    threshold = test.threshold_at(capacity)
    counts = test.confusion(threshold)
    table = {
        "The case is": ["A finding", "No finding"],
        "Flagged": [f"{counts.found:,} caught", counted(counts.false_alarms, "false alarm")],
        "Not flagged": [f"{counts.missed:,} missed", f"{counts.cleared:,} rightly passed"],
    }
    st.dataframe(pl.DataFrame(table), hide_index=True)
    ties = " Cases that tie with the last are flagged too."
    flagged = counts.found + counts.false_alarms
    st.caption(f"That flags scores of {threshold:.3g} or more.{ties * (flagged > capacity)}")
