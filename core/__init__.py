"""Casetrail's Python API. docs/api.md describes it.

Names are imported on first use, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "audit.analytics.benford": ("benford_test", "Benford"),
    "audit.analytics.duplicates": ("exact_duplicates", "near_duplicates"),
    "audit.analytics.gaps": ("sequence_gaps",),
    "audit.analytics.round_amounts": ("round_amounts",),
    "audit.analytics.strata": ("stratify",),
    "audit.sampling.evaluation": ("evaluate_sample", "Evaluation"),
    "audit.sampling.plan": ("SamplePlan",),
    "audit.sampling.sample": ("Sample",),
    "audit.sampling.selection": ("draw_sample",),
    "audit.sampling.sizes": ("confidence_factor",),
    "audit.rules.hits": ("check_rules",),
    "audit.rules.precision": ("rule_precision",),
    "audit.rules.rule": ("Rule", "load_rules", "save_rules"),
    "audit.rules.suggestions": ("suggest_rules",),
    "audit.rules.templates": ("Template",),
    "comparison.comparison": ("compare", "Comparison"),
    "conditions.activities": (
        *("HasActivity", "LacksActivity", "KeepActivities", "StartsWith", "EndsWith", "Rework"),
    ),
    "conditions.attributes": ("AttributeValue", "AttributeRange"),
    "conditions.clock": ("OutsideHours", "OnHoliday"),
    "conditions.controls": ("SamePerson", "MissingStep", "WrongOrder", "TooFast", "TooSlow"),
    "conditions.follows": ("Follows",),
    "conditions.limits": ("AmountOver", "JustUnder"),
    "conditions.logic": ("And", "Or", "Not"),
    "conditions.routes": ("VariantFrequency", "Incomplete"),
    "conditions.segment": ("InSegment",),
    "conditions.timing": ("Period", "Duration"),
    "conditions.vocabulary": ("load_filters", "save_filters"),
    "conditions.watch_list": ("WatchList",),
    "conditions.windows": ("SplitOrders", "TooMany"),
    "errors": ("InputError", "ChoiceNeededError"),
    "features.labelling": ("label_by_column", "label_by_file"),
    "log": ("EventLog",),
    "maps": ("discover_map", "ProcessMap"),
    "mining.conformance.checking": ("check_conformance", "check_against_variants", "Conformance"),
    "mining.conformance.discovery": ("discover_model",),
    "mining.conformance.model_file": ("read_model",),
    "mining.overview": ("summarize",),
    "mining.variant_analysis": ("explain_variants", "VariantAnalysis"),
    "people_and_time": (
        *("handovers", "performers_by_activity", "weekday_by_hour", "dotted_chart_points"),
    ),
    "reading.database.extracting": ("from_database",),
    "reading.importer": ("read_log", "import_log", "ImportNotice"),
    "reading.settings": ("ReadSettings",),
    "report.preparing": ("make_workpaper",),
    "report.recipe": ("Labelling",),
    "report.verification": ("Verification",),
    "report.verifying": ("verify_workpaper",),
    "report.workpaper": ("Workpaper",),
    "scoring.agreement": ("compare_rankings", "Agreement"),
    "scoring.behaviour.api": ("follow_behaviour", "linked_cases", "log_drift"),
    "scoring.classifiers.early_warning": ("early_warning", "EarlyWarning"),
    "scoring.classifiers.training": ("train_classifier", "Training"),
    "scoring.cost": ("cheapest_model", "Costs"),
    "scoring.planting.results": ("Planting",),
    "scoring.planting.trial": ("plant_schemes",),
    "scoring.ranking": ("rank_cases", "Ranking"),
    "scoring.review.by_case_id": ("learn_from_verdicts", "review_cases"),
    "scoring.saving.model_file": ("save_model", "load_model"),
    "scoring.segments.fitting": ("segment_cases",),
    "scoring.segments.rules": ("association_rules",),
    "scoring.segments.segmentation": ("assign_segments", "Segmentation"),
    "scoring.shortlist": ("shortlist", "Shortlist"),
    "workspace.marks": ("Marks",),
    "workspace.archive": ("export_workspace", "import_workspace"),
    "workspace.carrying": ("carry_verdicts",),
    "workspace.review": ("Review",),
    "workspace.samples": ("Samples",),
    "workspace.store": ("Workspace",),
    "workspace.verdict_labels": ("label_by_verdicts",),
    "workspace.verdicts": ("Verdicts",),
    "writing.log_file": ("write_log",),
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOME_OF[name]}", __name__), name)
