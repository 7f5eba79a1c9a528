"""The sections of a workpaper, in order, with the summary that opens it."""

from collections.abc import Mapping

import numpy as np

from ...amounts import amount_totals
from ...formatting import listed
from ...workspace.history import OUTCOMES
from ..contents import Section, Table, by_currency
from ..recipe import Recipe
from ..work import Work
from .case import case_section
from .checks import benford_section, rule_section
from .maps import map_section
from .ranking import ranking_section
from .review import key_item_section
from .samples import sample_sections
from .source import scope_section, source_section


def sections_of(work: Work, versions: Mapping[str, str]) -> tuple[Section, ...]:
    recipe = work.recipe
    basis = [source_section(work), scope_section(work)]
    closing = _re_performance(recipe, versions)
    if recipe.case is not None:
        return (case_section(work, recipe.case), *basis, ranking_section(work), closing)
    samples = sample_sections(work)
    sections = [
        _summary(work, samples),
        *basis,
        map_section(work.log),
        ranking_section(work),
        key_item_section(work),
        rule_section(work),
        benford_section(work.log),
        *(samples or [Section("Sample", ("No sample was drawn.",))]),
        closing,
    ]
    return tuple(filter(None, sections))


def _verify_command(recipe: Recipe) -> str:
    names = [f'"{file.name}"' if " " in file.name else file.name for file in recipe.files]
    options = {
        " --cases CASE_TABLE": recipe.case_table,
        " --model MODEL_FILE": recipe.model,
        " --labels LABEL_FILE": recipe.labelling.is_withheld,
    }
    needed = "".join(option for option, file in options.items() if file)
    return f"casetrail verify WORKPAPER.zip {' '.join(names)}{needed}"


def _summary(work: Work, samples: list[Section]) -> Section:
    log, tally = work.log, work.review.tally
    facts: dict[str, object] = {"Cases in scope": log.n_cases}
    facts |= by_currency("Amount in scope", amount_totals(log))
    facts |= {"Cases reviewed": tally.reviewed, "Key items": tally.key_items}
    if tally.key_items:
        is_key = np.zeros(log.n_cases, dtype=bool)
        is_key[[place for place, case in work.review.cases.items() if case.is_key_item]] = True
        facts |= by_currency("Amount of the key items", amount_totals(log, is_key))
        facts |= {f"Key items {outcome}": tally.outcomes[outcome] for outcome in OUTCOMES}
        facts |= by_currency("Confirmed error", tally.errors)
    reviewers = (e.reviewer for case in work.review.cases.values() for e in case.opinions)
    facts["Reviewers"] = listed(dict.fromkeys(reviewers), most=20)
    if work.hits.rules:
        facts["Rules checked"] = len(work.hits.rules)
        facts["Cases hit by a rule"] = int(work.hits.marks.any(axis=0).sum())
    facts |= {sample.title: sample.statements[0] for sample in samples}
    worded = [sample.title for sample in samples]
    return Section("Summary", tables=(Table.of_facts("Summary", facts, worded=worded),))


def _re_performance(recipe: Recipe, versions: Mapping[str, str]) -> Section:
    return Section(
        "Re-performance",
        (
            "This command reads the source again, recomputes every figure of the report, the "
            "workbook and the manifest from it and from the recorded verdicts and sample results, "
            "and names any that differs:",
            _verify_command(recipe),
        ),
        (Table.of_facts("Versions", versions),),
    )
