"""What a trained model leans on."""

import streamlit as st

from core.drawing.classifier_charts import boxes_by_class, importance_bars
from core.scoring.classifiers.importance import Importances
from core.scoring.classifiers.training import Trial
from pages.widgets.chart import chart
from pages.widgets.download import download_csv
from pages.widgets.work import awaited

_SHOWN = 15


def show_importance(trial: Trial) -> None:
    weighed = awaited("Weighing the features", _importances, trial)
    features, groups = weighed.features, weighed.groups
    st.caption(
        "How much each feature moves the scores, as a share of all. A feature can go with "
        "findings and be no cause of them."
    )
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("Features", anchor=False)
        top = features.head(_SHOWN)
        chart(
            importance_bars(top["feature"].to_list(), top["importance"].to_list()), key="features"
        )
        inputs = features.rows()
        download_csv(f"All {features.height:,}", lambda: features, "importance.csv", inputs=inputs)
    with right:
        st.subheader("Groups", anchor=False)
        chart(
            importance_bars(groups["group"].to_list(), groups["importance"].to_list()), key="groups"
        )
        name = st.selectbox("Findings beside other cases", features["feature"].to_list())
        feature = next(each for each in trial.model.features if each.name == name)
        chart(boxes_by_class(trial.boxes(name), feature), key="boxes")
        st.caption("A box holds the middle half of the cases with a value, and its whiskers 90%.")


def _importances(trial: Trial) -> Importances:
    return trial.importances
