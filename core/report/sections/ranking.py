"""How the cases were ranked, and which came first."""

import polars as pl

from ...scoring.methods import method_named
from ..contents import Section, Table, headed
from ..work import Work
from .review import CASE_LOOKS, CASE_WORDED, case_rows

_TOP = {
    **{"rank": "Rank", "case_id": "Case", "score": "Score", "amount": "Amount"},
    **{"currency": "Currency", "reasons": "Reasons", "rules": "Rules hit", "verdict": "Verdict"},
}


def ranking_section(work: Work) -> Section:
    ranking, recipe, labelling = work.review.ranking, work.recipe, work.recipe.labelling
    method = method_named(ranking.method)
    facts = {
        "Method": method.title,
        "Seed": ranking.seed,
        "Cases ranked": work.log.n_cases,
        "Saved model": work.model and f"{work.model.card.name}: {work.model.card}",
        "Label": work.log.roles.label if method.needs_label else None,
        "Labels are the verdicts": labelling.by_verdicts or None,
        "Label that marks a finding": labelling.value,
        "A blank label is no finding": labelling.blank_is_no or None,
    }
    statements = [
        f"{method.about} A high rank says that a case is unusual, not that it is wrong. Ranks are "
        "those before any learning from the review, and equal scores go by case id.",
        *ranking.notices,
    ]
    if ranking.is_flat:
        statements.append("Every case has the same score, so their order says nothing.")
    tables = [Table.of_facts("Method", facts, {"Seed": "digits"}, worded=["Method", "Saved model"])]
    if recipe.case is not None or not recipe.top:
        return Section("Ranking", tuple(statements), tuple(tables))
    top = ranking.order[: recipe.top]
    verdicts = [case and case.status for case in map(work.review.cases.get, top.tolist())]
    rows = case_rows(work, top).with_columns(verdict=pl.Series(verdicts, dtype=pl.String))
    tables.append(
        Table.of(
            "Top of the ranking",
            headed(rows, _TOP),
            printed=200,
            looks=CASE_LOOKS,
            worded=CASE_WORDED,
        )
    )
    return Section("Ranking", tuple(statements), tuple(tables))
