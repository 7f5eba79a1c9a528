"""What the rule form calls each kind of condition and its settings."""

KIND_TITLES = {
    "same_person": "The same person on two steps",
    "missing_step": "A step without another that it needs",
    "wrong_order": "Two steps in the wrong order",
    "too_fast": "A step too soon after another",
    "too_slow": "A step too long after another",
    "rework": "A repeated step",
    "outside_hours": "Work outside working hours",
    "holiday": "Work on a holiday",
    "amount_over": "An amount over a limit",
    "just_under": "An amount just under a limit",
    "split_orders": "Orders split to stay under a limit",
    "too_many": "Too many in a short time",
    "watch_list": "A value on a watch list",
    "has_activity": "A case with a step",
    "lacks_activity": "A case without a step",
    "attribute_value": "A value, such as a vendor or performer",
    "attribute_range": "A number in a range",
    "starts_with": "A case that starts with a step",
    "ends_with": "A case that ends with a step",
    "follows": "One step followed by another",
    "duration": "A case of a duration",
    "period": "A case in a period",
    "variant_frequency": "A rare or common route",
    "incomplete": "An incomplete case",
}
HELP = {
    "by": "“resource” is the performer. For a case, it is the person who did its first step.",
    "margin": "A share of the limit: 0.05 is 5%.",
    "people_only": "Leaves out system accounts, and steps with no performer.",
    "country": "An ISO code such as NL, or US-CA for a region.",
    "dates": "Days such as 2024-12-24.",
    "needs": "Any one of these is enough, anywhere in the case.",
}
_LABELS = {
    "activity": "Step",
    "activities": "Steps",
    "first": "First step",
    "second": "Second step",
    "needs": "Needs",
    "times": "At least this many",
    "by": "With the same",
    "min": "At least",
    "max": "At most",
    "min_wait": "Wait of at least",
    "max_wait": "Wait of at most",
    "min_cases": "Shared by at least",
    "max_cases": "Shared by at most",
    "start": "From",
    "end": "To",
    "days": "Working days",
    "people_only": "Only steps by people",
    "country": "Public holidays of",
    "dates": "Other holidays",
    "mode": "The case",
    "ends": "Complete once it has",
}
_OWN_LABELS = {
    ("wrong_order", "first"): "Should come first",
    ("wrong_order", "second"): "Should come second",
    ("too_fast", "limit"): "Less than",
    ("too_slow", "limit"): "More than",
    ("rework", "activity"): "Step (empty: any)",
    ("outside_hours", "activities"): "Steps (empty: any)",
    ("holiday", "activities"): "Steps (empty: any)",
    ("too_many", "activities"): "Steps to count (empty: cases)",
}


def label_of(kind: str, name: str) -> str:
    return _OWN_LABELS.get((kind, name)) or _LABELS.get(name, name.capitalize())
