import numpy as np

from core.features.context import case_standings, feature_histogram, how_to_read, log_average
from core.features.encoding import encode_cases
from core.features.feature import Feature
from tests.builders import log_from, log_of


def test_the_rarest_value_comes_first_with_its_context():
    log = log_of(*["abc"] * 5, *["abcc"] * 4, "axc")
    first, *others = case_standings(log, 9)
    histogram = feature_histogram(log, first.feature)
    assert (first.feature, first.value, first.same) == (Feature("activity", "b"), 0, 1)
    assert first.sentence == "The lowest of 10 cases."
    assert log_average(histogram) == "0.9"
    assert "The orange bar (0) holds this case alone." in how_to_read(first, histogram)
    steps = next(standing for standing in others if standing.feature == Feature("steps"))
    assert steps.sentence == "6 of 10 cases (60%) are this low or lower."


def test_an_amount_is_compared_within_its_currency_and_a_label_is_no_feature():
    amounts = [(10, "EUR"), (20, "EUR"), (60, "EUR"), (9000, "JPY"), (7000, "JPY")]
    rows = [
        {"case": str(n), "activity": "a", "amount": amount, "unit": unit, "fraud": n % 2}
        for n, (amount, unit) in enumerate(amounts)
    ]
    log = log_from(rows, currency="unit", label="fraud")
    standings = {standing.feature: standing for standing in case_standings(log, 2)}
    assert standings[Feature("amount", "EUR")].sentence == "The highest of 3 cases."
    assert log_average(feature_histogram(log, Feature("amount", "EUR"))) == "30 EUR"
    assert Feature("amount", "JPY") not in standings
    assert all(feature.column != "fraud" for feature in standings)


def test_cases_that_are_all_alike_have_nothing_to_compare():
    assert case_standings(log_of("ab", "ab"), 0) == ()


def test_a_reasons_feature_leads_even_if_the_encoding_dropped_it():
    log = log_of(*["ab"] * 5, "abb")
    first = case_standings(log, 5, ("Times “a” occurs",))[0]  # "a" never varies
    assert (first.feature, first.same) == (Feature("activity", "a"), 6)
    assert feature_histogram(log, first.feature).counts.tolist() == [6]


def test_identifiers_count_by_their_different_values():
    devices = {"1": ["x", None, "x"], "2": ["x", "y", "x"], "3": [None]}
    rows = [{"case": c, "activity": "a", "device": d} for c, ds in devices.items() for d in ds]
    log = log_from(rows, entities=("device",))
    counts = encode_cases(log).values(Feature("distinct", column="device"))
    np.testing.assert_array_equal(counts, [1, 2, np.nan])
