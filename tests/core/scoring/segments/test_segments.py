import json
from functools import cache
from io import BytesIO

import numpy as np
import polars as pl
import pytest
from sklearn.cluster import DBSCAN, HDBSCAN
from sklearn.metrics import adjusted_rand_score, average_precision_score

from core import (
    InputError,
    InSegment,
    assign_segments,
    association_rules,
    load_filters,
    load_model,
    save_filters,
    save_model,
    segment_cases,
)
from core.conditions.segment import MOST_CASES
from core.features.feature import Feature
from core.scoring.segments.centres import k_medians, k_prototypes
from core.scoring.segments.density import dbscan, hdbscan
from core.scoring.segments.settings import CLUSTERERS
from core.scoring.segments.som import self_organising_map
from core.scoring.segments.space import Cloud
from core.scoring.segments.traits import limits_of
from tests.builders import log_from, log_of

GROUP = np.repeat([0, 1, 2], [90, 60, 30])
FRAUD = ((GROUP == 2) | (np.arange(180) % 40 == 0)).astype(int)


def table(fraud=FRAUD, seed=0):
    random = np.random.default_rng(seed)
    return pl.DataFrame(
        {
            "case": [f"c{n:03}" for n in range(180)],
            "activity": "Pay",
            "amount": np.array([50, 500, 5000])[GROUP] * random.uniform(0.9, 1.1, 180),
            "channel": np.array(["shop", "web", "phone"])[GROUP],
            "fraud": fraud,
        }
    )


def payments(fraud=FRAUD, seed=0):
    return log_from(table(fraud, seed), label="fraud")


def untimed(routes):
    return log_from([{"case": str(n), "activity": a} for n, own in enumerate(routes) for a in own])


@cache
def found(method):
    size = {"som": {"side": 2}, "dbscan": {"radius": 0.3}, "hdbscan": {}}
    return segment_cases(payments(), method=method, **size.get(method, {"segments": 3}))


def cloud(points):
    return Cloud(np.array(points, dtype=float), np.ones(len(points), dtype=int))


def blobs():
    random = np.random.default_rng(1)
    return np.vstack([random.normal(GROUP[:, None] * 6, 1, (180, 2)), [[40, 0], [-30, 9]]])


@pytest.mark.parametrize("method", CLUSTERERS)
def test_no_method_mixes_planted_groups_and_each_assigns_new_cases_after_saving(method):
    fitted, file = found(method), BytesIO()
    rows = fitted.assignments.assign(group=GROUP).query("segment != 'Outliers'")
    assert len(rows) > 140
    assert (rows.groupby("segment")["group"].nunique() == 1).all()
    assert set(GROUP[fitted.holds(fitted.table["segment"][0])]) == {2}
    save_model(fitted.ranking, file)
    some = np.arange(180) % 7 == 0
    new = log_from(table().drop("fraud").filter(some))
    assert assign_segments(new, load_model(file)).segment.tolist() == fitted.segment[some].tolist()


def test_labels_move_no_case_and_test_labels_move_no_rate():
    first = found("kmeans")
    is_test = (first.assignments["part"] == "test").to_numpy()
    second = segment_cases(
        payments(np.where(is_test, 1 - FRAUD, FRAUD)), method="kmeans", segments=3
    )
    assert first.assignments.equals(second.assignments)
    scores = first.scores.values[is_test]
    assert first.tests["test"].metrics["average_precision"] == pytest.approx(
        average_precision_score(FRAUD[is_test], scores)
    )


def test_a_training_case_is_not_scored_by_its_own_label():
    first = found("kmeans")
    case = first.assignments.query("part == 'training'").index[-1]
    flipped = np.where(np.arange(180) == case, 0, FRAUD)
    second = segment_cases(payments(flipped), method="kmeans", segments=3)
    assert second.scores.values[case] == first.scores.values[case]
    assert second.ranking.reasons(f"c{case}")[0].startswith("In segment 3, with")


def test_the_choice_is_explained_and_segments_are_put_in_words():
    chosen = segment_cases(log_from(table().drop("fraud")))
    assert chosen.notices[0].startswith("Chose k-prototypes, because")
    assert chosen.table["cases"].to_list() == [90, 60, 30]
    assert "“channel” is “phone” (100%, against 17% of all cases)" in chosen.table["description"][2]


def test_levels_add_up_to_their_parents():
    nested = segment_cases(payments(), method="kmeans", segments=3, levels=2)
    parts = nested.tree.filter(parent="2")
    assert (parts["segment"].to_list(), parts["cases"].sum()) == (["2.1", "2.2", "2.3"], 60)
    assert nested.holds(2).tolist() == (GROUP == 1).tolist()


def test_a_case_with_a_segment_of_its_own_is_the_first_outlier():
    routes = ["ABC"] * 20 + ["ABD"] * 20 + ["ABCD"] * 20 + ["UVWXYZ"]
    alone = segment_cases(untimed(routes), method="kmeans", segments=4)
    assert (alone.table["cases"][-1], alone.outliers.tolist()) == (1, [60])
    assert "as in 1 of 61 cases" in alone.ranking.reasons("60")[0]


def test_a_skipped_step_breaks_a_rule_though_nearly_all_cases_have_it():
    rules = association_rules(untimed(["AP"] * 185 + ["P"] + ["C"] * 14))
    assert rules.breaking(0) == ["185"]


def test_a_band_ends_exactly_where_its_words_say():
    days = np.array([0.2, 40.3, 40.4, 90]) * 86_400
    assert limits_of(Feature("duration"), days, (0.5,)).tolist() == [40 * 86_400]


def test_medians_ignore_an_extreme():
    centres = k_medians(cloud([[0], [1], [9], [100], [101], [130]]), 2, 0).centres
    assert sorted(centres[:, 0]) == [1, 101]


def test_prototypes_agree_with_kmodes():
    from kmodes.kprototypes import KPrototypes

    numbers, kind = blobs()[:180:3], np.where(np.arange(60) % 4, GROUP[::3], 0)
    points = np.column_stack([numbers, np.eye(3)[kind] * np.sqrt(0.5)])
    ours = k_prototypes(cloud(points), 3, 0, [[2, 3, 4]])
    theirs = KPrototypes(3, gamma=1, n_init=2, random_state=0)
    labels = theirs.fit_predict(np.column_stack([numbers, kind]), categorical=[2])
    assert adjusted_rand_score(labels, ours.place(points)[0]) == 1
    modes = np.column_stack([ours.centres[:, :2], ours.centres[:, 2:].argmax(axis=1)])
    assert np.sort(modes, axis=0) == pytest.approx(np.sort(theirs.cluster_centroids_, axis=0))


def test_the_map_fits_as_well_as_minisom_and_keeps_neighbours_together():
    from minisom import MiniSom

    points = np.random.default_rng(0).random((300, 2))
    reference = MiniSom(5, 5, 2, random_seed=0)
    reference.train(points, 1500)
    error = reference.quantization_error(points)
    reference._weights = self_organising_map(cloud(points), 5).centres.reshape(5, 5, 2)
    assert reference.quantization_error(points) <= error
    assert reference.topographic_error(points) < 0.1


@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "canberra"])
def test_density_methods_find_the_outliers_of_scikit_learn(distance):
    points, radius = blobs(), 0.3 if distance == "canberra" else 1.0
    for ours, theirs in (
        (dbscan(cloud(points), distance, radius), DBSCAN(radius, metric=distance)),
        (hdbscan(cloud(points), distance), HDBSCAN(metric=distance, copy=True)),
    ):
        labels, segment = theirs.fit_predict(points), ours.place(points)[0]
        assert ((segment == ours.size - 1) != (labels == -1)).sum() <= 2  # ties in HDBSCAN
        assert adjusted_rand_score(labels, segment) > 0.95


def test_a_filter_keeps_exactly_the_segment_after_toml(tmp_path):
    fitted = found("kmeans")
    save_filters([fitted.filter(3)], tmp_path / "filters.toml")
    kept = fitted.log.where(*load_filters(tmp_path / "filters.toml"))
    assert kept.case_ids.to_list() == [f"c{n}" for n in range(150, 180)]
    with pytest.raises(InputError, match="No case of the segment"):
        log_of("AB").where(fitted.filter(3))
    with pytest.raises(InputError, match="damaged"):
        InSegment("3", 27, fitted.filter(3).members[:-8])


def test_the_largest_filter_fits_in_a_file_and_is_exact(tmp_path):
    ids = pl.int_range(MOST_CASES + 20_000, eager=True).cast(pl.String)
    log = log_from({"case": ids, "activity": pl.repeat("Pay", len(ids), eager=True)})
    save_filters([InSegment.of("1", log.case_ids[:MOST_CASES], log)], tmp_path / "filters.toml")
    (condition,) = load_filters(tmp_path / "filters.toml")
    assert np.array_equal(condition.cases(log), np.arange(len(ids)) < MOST_CASES)


def test_rules_worked_out_by_hand():
    routes = [["Approve", "Pay"]] * 99 + [["Pay"]] + [["Cancel"]] * 50 + [["Ask"]] * 50
    rules = association_rules(untimed(routes))
    (rule,) = rules.strong_table.rows()
    assert rule[:3] == ("“Pay” occurs", "“Approve” occurs", 100)
    assert rule[3:] == pytest.approx((99 / 200, 0.99, 2, 1))
    assert rules.breaking(0) == ["99"]


def test_a_combination_is_found_whose_parts_say_nothing_alone():
    a, b = np.arange(200) % 2, np.arange(200) // 2 % 2
    rows = {"case": np.arange(200).astype(str), "activity": ["Pay"] * 200, "fraud": a ^ b}
    rows |= {"abroad": np.where(a, "yes", "no"), "cash": np.where(b, "yes", "no")}
    rules = association_rules(log_from(rows, label="fraud")).with_findings
    assert rules["confidence"].tolist() == [1, 1]
    assert rules["lift"].tolist() == pytest.approx([2, 2], abs=0.2)
    assert (rules["cases"] + rules["test_findings"]).tolist() == [50, 50]


@pytest.mark.parametrize("method", [None, "kmeans", "kprototypes", "gmm", "som"])
def test_two_cases_make_two_segments(method):
    side = {"side": 3} if method == "som" else {}
    assert segment_cases(log_of("AB", "AC"), method=method, **side).table.height == 2


@pytest.mark.parametrize(
    ("traces", "settings", "message"),
    [
        (["AB"], {}, "nothing to group them by"),
        (["AB", "AC"], {"method": "dbscan"}, "needs 5 cases"),
        (["AB", "AC"], {"method": "som", "segments": 3}, "needs the method kmeans"),
        (["AB", "AC"], {"segments": 20, "levels": 3}, "limit of 1,000"),
    ],
)
def test_refusals(traces, settings, message):
    with pytest.raises(InputError, match=message):
        segment_cases(log_of(*traces), **settings)


def test_the_command_on_a_plain_table(run, file, tmp_path):
    path, model = file(table().drop("activity").write_csv()), tmp_path / "kept.ctmodel"
    reading = ("segment", path, "--rows-are-cases", "--case", "case", "--label", "fraud")
    result = json.loads(run(*reading, "--save-model", model, "--associations", "--json").out)
    assert sum(segment["cases"] for segment in result["segments"]) == 180
    assert result["test"]["average_precision"] > 0.7
    assert result["rules_with_findings"][0]["lift"] > 4
    assert run(*reading, "--model", model, "-o", "-").out.count("\n") == 181
    assert run(*reading, "--method", "kmean").code == 2
