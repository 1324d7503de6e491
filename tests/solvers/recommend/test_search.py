import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_circles
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from shiftlens.solvers import Domain, ShiftlensError, load_domains, load_example, recommend, run_experiment
from shiftlens.solvers._core import Enough, silent
from shiftlens.solvers._methods.recommend.situation import unexplained_shift
from shiftlens.solvers._methods.recommend.weights import hedged
from shiftlens.solvers._pipeline import Experiment, Settings, run
from shiftlens.solvers._review import (
    cautions,
    choice_line,
    compared,
    estimated_shares,
    reason,
    shift_report,
    source_report,
)


def answer_to(source, target, **settings):
    return run(Experiment((source,), target, Settings(**settings)))


def unadapted_accuracy(source, target):
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    return model.fit(source.X, source.y).score(target.X, target.y)


def weights(answer):
    return {name: weight for name, weight in answer.leaderboard.decision.weights.items() if weight}


@pytest.fixture(scope="module")
def styled(counts):
    return counts("source", 1), counts("target", 2, (40,) * 4, style=0.7)


@pytest.fixture(scope="module")
def answer(styled):
    return answer_to(*styled)


def test_a_change_of_style_is_found_and_corrected(styled, answer):
    assert max(weights(answer), key=weights(answer).get) == "self_training"
    assert shift_report(answer).before.size == "large"
    assert shift_report(answer).after.mmd < shift_report(answer).before.mmd / 3
    assert not cautions(answer, silent)
    assert answer.baseline.scores.accuracy >= unadapted_accuracy(*styled) - 0.02
    assert np.mean(answer.predictions.labels == styled[1].y) > answer.baseline.scores.accuracy + 0.03
    assert {"gfk", "rdalr"} <= {each.settings["method"] for each in compared(answer).candidates}


def test_confidence_is_the_highest_probability_and_is_low_for_wrong_rows(styled, answer):
    np.testing.assert_allclose(answer.predictions.probabilities.sum(1), 1)
    np.testing.assert_array_equal(answer.predictions.confidence, answer.predictions.probabilities.max(1))
    assert roc_auc_score(answer.predictions.labels == styled[1].y, answer.predictions.confidence) > 0.75


def test_neither_test_labels_nor_the_order_of_rows_matter(styled, answer):
    source, target = styled
    order = np.random.default_rng(0).permutation(len(target.y))
    misled = answer_to(
        source, Domain("other", target.X[order], np.where(target.y == "ant", "aardvark", "dog"))
    )
    np.testing.assert_array_equal(misled.predictions.labels, answer.predictions.labels[order])
    np.testing.assert_allclose(misled.predictions.confidence, answer.predictions.confidence[order], atol=1e-4)
    assert weights(misled) == weights(answer)


def test_a_skewed_target_is_not_balanced(counts):
    source, target = counts("source", 1), counts("target", 2, (100, 20, 0, 0), style=0.3)
    answer = answer_to(source, target)
    assert "more of ant" in cautions(answer, silent)[0]
    assert (estimated_shares(answer).low <= estimated_shares(answer).predicted).all() and (
        estimated_shares(answer).predicted <= estimated_shares(answer).high
    ).all()
    assert np.mean(answer.predictions.labels == target.y) >= unadapted_accuracy(source, target)


def test_an_offset_table_is_recentred_but_a_skewed_one_is_not(table):
    source, offset, skewed = table("a", 1), table("b", 2, offset=3), table("c", 3, (100, 0, 0))
    for target, recentred in ((offset, True), (skewed, False)):
        answer = answer_to(source, target)
        assert (
            sum(weights(answer).get(key, 0) for key in ("z_scored", "ranked", "ranked_clusters")) > 0.5
        ) == recentred
        assert np.mean(answer.predictions.labels == target.y) > 0.9


def test_class_shares_explain_their_own_shift():
    rng, codes = np.random.default_rng(0), np.arange(600) % 3
    source, skewed = (
        3 * np.eye(3)[y] + rng.standard_normal((600, 3)) for y in (codes, np.arange(600) // 450)
    )
    assert (
        unexplained_shift(source, codes, skewed)[0]
        < 0.01
        < 0.05
        < unexplained_shift(source, codes, skewed)[1]
    )
    assert unexplained_shift(source, codes, skewed + 3)[0] > 0.2


@pytest.mark.parametrize(("name", "domains"), [("rdalr-toy", [0, 1, 2]), ("digits", [0, 2])])
def test_the_built_in_examples_gain(name, domains):
    *sources, target = (load_example(name)[index] for index in domains)
    answer = run(Experiment(tuple(sources), target))
    assert answer.predictions.scores.accuracy > answer.baseline.scores.accuracy + 0.15


def test_every_candidate_has_a_held_out_and_a_circular_accuracy():
    source, target = load_example("subspace-shift", rows=60)
    for candidate in recommend([source], target.X).candidates:
        assert 0.5 < candidate["held_out"] < 1
        assert 0 <= candidate["circular"] <= 1


def test_held_out_rows_overrule_a_classifier_that_cannot_fit():
    source, target = (
        Domain("rings", *make_circles(200, noise=0.1, factor=0.3, random_state=s)) for s in (0, 1)
    )
    answer = answer_to(source, target)
    assert shift_report(answer).before.size == "none"
    assert "Trees did better" in reason(answer)
    assert np.mean(answer.predictions.labels == target.y) > 0.95


def test_known_labels_overrule_the_sources_and_are_returned_as_given(table):
    source, target = table("a", 1), table("b", 2)
    truth, known = -target.y, np.arange(120) % 4 == 0
    found = recommend(source, replace(target, y=np.where(known, truth, np.nan)))
    assert "Training used 30 target labels" in str(found)
    assert np.mean(found.predictions == truth) > 0.9
    assert found.predictions.dtype == source.y.dtype
    assert (found.confidences[known] == 1).all() and not known[found.rows_to_label].any()


def test_a_far_source_is_left_out_and_every_candidate_repeats_in_the_pipeline(counts):
    sources, target = (counts("far", 1), counts("near", 2, style=0.7)), counts("t", 3, style=0.7)
    excluded = frozenset(), frozenset({3}), frozenset({0, 7})
    answer = run(Experiment(sources, target, Settings(target_per_class=2, seed=4), None, excluded))
    assert answer.used == (1,) and answer.prepared.known.sum() == 8
    assert "closest source is near" in source_report(answer).verdict()
    assert "Train on near alone" in source_report(answer).pooling
    for candidate in compared(answer).candidates:
        settings = Settings.from_json(json.loads(json.dumps(candidate.settings)))
        result = run(Experiment(sources[1:], target, settings, None, excluded[1:]), baseline=False)
        free = ~answer.prepared.known
        np.testing.assert_array_equal(result.predictions.labels[free], candidate.predicted[free])


def test_sources_are_pooled_when_the_closest_lacks_a_class_or_none_is_closer(table):
    target = table("t", 3)
    for sources in ((table("a", 1, (60, 60, 0)), table("b", 2, offset=1.5)), (table("a", 1), table("b", 2))):
        answer = run(Experiment(sources, target))
        assert answer.used == (0, 1)
    assert "Pooling all sources" in source_report(answer).pooling


@pytest.mark.parametrize(
    ("stage", "members"),
    [("Assessing", {"logistic"}), ("Trying: Label", {"self_training"})],
)
def test_stopping_leaves_the_best_so_far(styled, stage, members):
    def stop(update):
        if update.may_end_early and update.stage.startswith(stage):
            raise Enough

    result = run(Experiment(styled[:1], styled[1]), stop)
    assert set(weights(result)) == members
    assert choice_line(result).startswith("Best so far") and "stopped" in result.warnings[0]
    assert run(result.given, trained=result.trained).leaderboard.decision.complete


def test_the_comparisons_run_only_when_someone_looks(styled):
    stages = set()
    found = recommend(styled[0], styled[1].X, lambda update: stages.add(update.stage))
    assert not [stage for stage in stages if "RDALR" in stage or "Comparing:" in stage]
    assert "RDALR" in [candidate["title"] for candidate in found.candidates]


def test_recommend_is_the_default_and_gives_way_to_rdalr_without_labels(styled):
    source, target = styled
    np.testing.assert_array_equal(
        run_experiment(source, target).predictions, recommend(source, target.X).predictions
    )
    blind = run_experiment(source.X, target)
    assert blind.predictions is None and "RDALR runs in its place" in " ".join(blind.notes)
    np.testing.assert_array_equal(
        blind.adapted_sources[0], run_experiment(source.X, target, "rdalr").adapted_sources[0]
    )


def test_adapting_two_draws_of_one_table_is_not_said_to_part_them(cases):
    source, target = (
        load_domains(cases / "shift-made-by-adapting" / f"{name}.csv")[0] for name in ("source", "target")
    )
    for method in ("auto", "z-score", "ranks"):
        shift = shift_report(answer_to(source, target, method=method))
        assert shift.before.size == "none" and shift.after.auc < 0.7


@pytest.mark.parametrize(
    "change",
    [
        lambda X: X[:1],
        lambda X: X[:2],
        lambda X: X[[0] * 30],
        lambda X: sparse.csr_array(X),
        lambda X: X.astype(np.float32),
    ],
)
def test_odd_targets_are_labelled(counts, change):
    source = counts("a", 1, (10,) * 4)
    found = recommend([source], change(source.X))
    assert (
        found.predictions.tolist()
        == source.y[change(np.arange(40)[:, None] + 0.0).sum(1).astype(int)].tolist()
    )
    assert ((found.confidences > 0) & (found.confidences <= 1)).all()


def test_two_source_rows_one_column_and_constant_columns():
    assert recommend(Domain("a", [[0], [1]], ["no", "yes"]), [[0.9], [0.1]]).predictions.tolist() == [
        "yes",
        "no",
    ]
    flat = recommend(Domain("a", np.ones((30, 25)), np.arange(30) < 20), np.ones((30, 25)))
    assert flat.predictions.tolist() == [True] * 30


def test_unusable_input_is_named(table):
    source = table("a", 1)
    for sources, target, cause in (
        (source.X, source.X, "two classes, and found 0"),
        (replace(source, y=np.zeros(120)), source.X, "two classes, and found 1 in a"),
        (source, source.X[:, :3], "number of features"),
        (source, source.X * np.nan, "missing or infinite"),
    ):
        with pytest.raises(ShiftlensError, match=cause):
            recommend(sources, target)


@pytest.mark.parametrize(("pair", "gain"), [("DW", 0.1), ("CW", 0.2)])
def test_surf_pairs_gain_on_logistic_regression(surf, pair, gain):
    source, target = (surf[initial] for initial in pair)
    accuracy = np.mean(recommend(source, target.X).predictions == target.y)
    assert accuracy > unadapted_accuracy(source, target) + gain


def test_a_surf_target_of_three_classes_loses_nothing(surf):
    kept = surf["W"].y <= 3
    target = Domain("three", surf["W"].X[kept], surf["W"].y[kept])
    accuracy = np.mean(recommend(surf["D"], target.X).predictions == target.y)
    assert accuracy >= unadapted_accuracy(surf["D"], target)


def test_logistic_regression_hedges_only_where_it_agrees_and_is_no_surer():
    trees = np.tile([[0.7, 0.3], [0.3, 0.7]], (10, 1))

    def share(logistic):
        return hedged({"trees": 1.0}, {"trees": trees, "logistic": logistic}).get("logistic", 0)

    assert share(trees) == 0.25
    assert share(trees[::-1]) == 0
    assert share(trees.round()) == 0.06
