"""“What would it catch here?”: schemes planted in a copy of the cases in scope."""

import polars as pl
import streamlit as st
from streamlit.column_config import CheckboxColumn, Column, NumberColumn, ProgressColumn

from core.errors import InputError
from core.formatting import counted, percent
from core.scoring.methods import METHODS
from core.scoring.planting.results import CAVEAT, Planting
from core.scoring.planting.schemes import SCHEMES
from core.scoring.planting.trial import plant_schemes
from pages.widgets.capacity import chosen_capacity
from pages.widgets.download import download_csv
from pages.widgets.filters.state import Opened
from pages.widgets.ranking import current_analysis, current_ranking
from pages.widgets.text import plain, plain_message
from pages.widgets.work import awaited

_NAMED = "The first reason points to the planted step, or names the planted value."


def show_planting(opened: Opened) -> None:
    analysis = current_analysis(opened)
    st.markdown(
        "Known schemes are planted in a few cases of a copy of this log, and "
        f"**{METHODS[analysis.method].title}** ranks the copy afresh. Your log is not changed."
    )
    if analysis.model:
        st.caption(
            "The method is fitted on the copy, so this does not test your saved model itself."
        )
    asked, button = f"planting {opened.stored.id} {analysis}", st.empty()
    if not st.session_state.get(asked):
        if not button.button("Plant schemes", type="primary", icon=":material/science:"):
            return
        button.empty()
        st.session_state[asked] = True
    top = chosen_capacity(opened, lambda: current_ranking(opened))
    try:
        planting = awaited(
            "Planting the schemes",
            plant_schemes,
            opened.selection.scope,
            method=analysis.method,
            top=top,
            seed=analysis.seed,
            fit_on=analysis.fit_on,
        )
    except InputError as error:
        st.info(plain_message(error))
        return

    st.markdown(f"**{plain(str(planting))}**")
    if planting.plants.height:
        cut = "your capacity" if top else "5% of the cases, until you set your capacity"
        st.caption(
            f"The top is {cut} on the Ranking page, in order of score. The schemes were spread "
            f"over {counted(planting.rounds, 'copy', 'copies')}, each with at most "
            f"{counted(planting.most_at_once, 'planted case')}. {CAVEAT}"
        )
        _show_schemes(planting)
    for scheme, why in planting.not_planted.items():
        st.markdown(f"**{SCHEMES[scheme].title}:** not planted. {plain(why)}")
    if planting.plants.height:
        with st.expander("Each planted case, the misses first"):
            _show_plants(planting)
            inputs = (opened.stored.id, analysis, top)
            download_csv("Planted cases", lambda: planting.plants, "planted.csv", inputs=inputs)


def _show_schemes(planting: Planting) -> None:
    rows = [
        {
            "Scheme": row["title"],
            "Share caught": 100 * row["share"],
            "Caught": f"{row['caught']} of {row['planted']}",
            "95% interval": f"{percent(row['low'])} to {percent(row['high'])}",
            "There before": f"{row['there_before']} of {row['planted']}",
            "Reason names it": f"{row['named']} of {row['planted']}",
        }
        for row in planting.by_scheme().iter_rows(named=True)
    ]
    st.dataframe(
        pl.DataFrame(rows),
        hide_index=True,
        height="content",
        column_config={
            "Share caught": ProgressColumn(min_value=0, max_value=100, format="%.0f%%"),
            "95% interval": Column(help="For the share caught, given how few were planted."),
            "There before": Column(help="These cases were in the top even without the scheme."),
            "Reason names it": Column(help=_NAMED),
        },
    )


def _show_plants(planting: Planting) -> None:
    titles = {name: scheme.title for name, scheme in SCHEMES.items()}
    plants = planting.plants.sort("rank", descending=True, maintain_order=True)
    st.dataframe(
        plants.with_columns(pl.col("scheme").replace(titles)).drop("caught"),
        hide_index=True,
        column_config={
            "scheme": "Scheme",
            "case_id": "Case",
            "change": "What was planted",
            "rank_before": NumberColumn("Rank before", format="localized"),
            "rank": NumberColumn("Rank after", format="localized"),
            "named": CheckboxColumn("Named", help=_NAMED),
            "first_reason": "First reason",
        },
    )
