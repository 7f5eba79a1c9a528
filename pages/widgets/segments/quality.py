"""Whether the segments find what is known, and how many segments the cases fall into."""

import streamlit as st

from core.drawing.segment_charts import PARTS, by_count, precision_against_recall
from core.formatting import counted
from core.scoring.segments.elbow import SAMPLE_SIZE, fit_by_count
from core.scoring.segments.segmentation import Segmentation
from core.scoring.segments.settings import CLUSTERERS
from pages.widgets.chart import chart
from pages.widgets.segments.choose import Shown
from pages.widgets.work import awaited

_MEANINGS = {
    "training": "They set the order, so this figure is flattered.",
    "test": "A random quarter, whose labels played no part.",
    "later_period": "The latest fifth, ordered by earlier labels only. Plan by this figure.",
}


def show_quality(shown: Shown) -> None:
    found = shown.found
    st.subheader("Do they gather the findings?", anchor=False)
    if found.tests:
        _show_tests(found)
    elif found.ranking.is_applied:
        st.info("Saved segments were tested on their own log. Choose a method to test on this one.")
    else:
        st.info("That takes known findings. Name the column that marks them on the Load page.")
    st.subheader("How many natural groups are there?", anchor=False)
    method = found.model.method if "segments" in CLUSTERERS[found.model.method].takes else "kmeans"
    fits = awaited(
        "Trying each number of segments", fit_by_count, shown.log, method, found.settings.seed
    )
    if fits.is_empty():
        st.info("There are too few different cases to compare. Widen the scope.")
        return
    sample = f" on a seeded sample of {SAMPLE_SIZE:,} cases" * (shown.log.n_cases > SAMPLE_SIZE)
    st.caption(
        f"By {CLUSTERERS[method].title}{sample}. Past the elbow, more segments add little. A "
        "silhouette above 0.5 means clear groups; below 0.25, the cases shade into each other."
    )
    elbow, silhouette = st.columns(2, gap="medium")
    with elbow:
        chart(by_count(fits, "spread", "Spread within segments (elbow)"), "elbow")
    with silhouette:
        chart(by_count(fits, "silhouette", "Silhouette"), "silhouette")


def _show_tests(found: Segmentation) -> None:
    picture, figures = st.columns([3, 2], gap="medium")
    with picture:
        chart(precision_against_recall(found.tests), "segment precision")
    for part, test in found.tests.items():
        interval = test.interval_in_words("average_precision")
        sure = f"95% interval {interval}" if interval else "Too few cases for an interval"
        figures.markdown(
            f"**{PARTS[part][0]}: average precision {test.metrics['average_precision']:.2f}**  \n"
            f":gray[{sure}; a random order gets "
            f"{test.labels.mean():.2f}. {counted(test.n_findings, 'finding')} in "
            f"{counted(len(test.cases), 'case')}. {_MEANINGS[part]}]"
        )
