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

from shiftlens.solvers import Domain, ShiftlensError, load_example, recommend
from shiftlens.solvers._core.errors import Cancelled
from shiftlens.solvers._pipeline.running import run
from shiftlens.solvers._pipeline.settings import Experiment, Settings
from shiftlens.solvers._recommend.answer import Answer
from shiftlens.solvers._recommend.searching import search
from shiftlens.solvers._recommend.situation import unexplained_shift
from shiftlens.solvers._recommend.text import choice_line, warnings_of


def answer_to(source, target, **settings):
    return search(Experiment((source,), target, Settings(**settings)))


def unadapted_accuracy(source, target):
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    return model.fit(source.X, source.y).score(target.X, target.y)


def weights(answer):
    return {each.key: each.weight for each in answer.candidates if each.weight}


@pytest.fixture(scope="module")
def styled(counts):
    return counts("source", 1), counts("target", 2, (40,) * 4, style=0.7)


@pytest.fixture(scope="module")
def answer(styled):
    return answer_to(*styled)


def test_a_change_of_style_is_found_and_corrected(styled, answer):
    assert max(weights(answer), key=weights(answer).get) == "self_training"
    assert answer.before.size == "large"
    assert answer.after.mmd < answer.before.mmd / 3
    assert not warnings_of(answer)
    assert answer.baseline_accuracy() == pytest.approx(unadapted_accuracy(*styled), abs=0.02)
    assert np.mean(answer.predictions == styled[1].y) > answer.baseline_accuracy() + 0.03
    assert {"gfk", "rdalr"} <= {each.key for each in answer.candidates}


def test_confidence_is_the_highest_probability_and_is_low_for_wrong_rows(styled, answer):
    np.testing.assert_allclose(answer.probabilities.sum(1), 1)
    np.testing.assert_array_equal(answer.confidence, answer.probabilities.max(1))
    assert roc_auc_score(answer.predictions == styled[1].y, answer.confidence) > 0.75


def test_neither_test_labels_nor_the_order_of_rows_matter(styled, answer):
    source, target = styled
    order = np.random.default_rng(0).permutation(len(target.y))
    misled = answer_to(
        source, Domain("other", target.X[order], np.where(target.y == "ant", "aardvark", "dog"))
    )
    np.testing.assert_array_equal(misled.predictions, answer.predictions[order])
    np.testing.assert_allclose(misled.confidence, answer.confidence[order], atol=1e-4)
    assert weights(misled) == weights(answer)


def test_a_skewed_target_is_not_balanced(counts):
    source, target = counts("source", 1), counts("target", 2, (100, 20, 0, 0), style=0.3)
    answer = answer_to(source, target)
    assert "more of ant" in warnings_of(answer)[0]
    assert (answer.shares.low <= answer.shares.predicted).all() and (
        answer.shares.predicted <= answer.shares.high
    ).all()
    assert np.mean(answer.predictions == target.y) >= unadapted_accuracy(source, target)


def test_an_offset_table_is_recentred_but_a_skewed_one_is_not(table):
    source, offset, skewed = table("a", 1), table("b", 2, offset=3), table("c", 3, (100, 0, 0))
    for target, recentred in ((offset, True), (skewed, False)):
        answer = answer_to(source, target)
        assert (
            sum(weights(answer).get(key, 0) for key in ("z_scored", "ranked", "ranked_clusters")) > 0.5
        ) == recentred
        assert np.mean(answer.predictions == target.y) > 0.9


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


@pytest.mark.parametrize("name", ["rdalr-toy", "digits"])
def test_the_built_in_examples_gain(name):
    *sources, target = load_example(name)
    answer = search(Experiment(tuple(sources), target))
    assert answer.accuracy(answer.shown) > answer.baseline_accuracy() + 0.15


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
    assert answer.before.size == "none"
    assert "Trees did better" in answer.reason
    assert np.mean(answer.predictions == target.y) > 0.95


def test_known_labels_overrule_the_sources_and_are_returned_as_given(table):
    source, target = table("a", 1), table("b", 2)
    truth, known = -target.y, np.arange(120) % 4 == 0
    found = recommend(source, replace(target, y=np.where(known, truth, np.nan)))
    assert "30 target labels were used" in str(found)
    assert np.mean(found.predictions == truth) > 0.9
    assert found.predictions.dtype == source.y.dtype
    assert (found.confidences[known] == 1).all() and not known[found.rows_to_label].any()


def test_a_far_source_is_left_out_and_every_candidate_repeats_in_the_pipeline(counts):
    sources, target = (counts("far", 1), counts("near", 2, style=0.7)), counts("t", 3, style=0.7)
    excluded = frozenset(), frozenset({3}), frozenset({0, 7})
    answer = search(Experiment(sources, target, Settings(target_per_class=2, seed=4), None, excluded))
    assert answer.used == (1,) and answer.known.sum() == 8
    assert "closest source is near" in answer.source_report.verdict()
    assert "Train on near alone" in answer.source_report.pooling
    for candidate in answer.candidates:
        settings = Settings.from_json(json.loads(json.dumps(candidate.settings)))
        result = run(Experiment(sources[1:], target, settings, None, excluded[1:]), baseline=False)
        np.testing.assert_allclose(result.after.scores, answer.results[candidate.key].after.scores, atol=1e-9)
        np.testing.assert_array_equal(result.after.predicted, candidate.predicted)


def test_sources_are_pooled_when_the_closest_lacks_a_class_or_none_is_closer(table):
    target = table("t", 3)
    for sources in ((table("a", 1, (60, 60, 0)), table("b", 2, offset=1.5)), (table("a", 1), table("b", 2))):
        answer = search(Experiment(sources, target))
        assert answer.used == (0, 1)
    assert "Pooling all sources" in answer.source_report.pooling


def test_stopping_leaves_the_best_so_far(styled):
    so_far = []

    def stop_at_the_third(update):
        so_far.extend([update.detail] if isinstance(update.detail, Answer) else [])
        if len(so_far) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        search(Experiment(styled[:1], styled[1]), stop_at_the_third)
    assert [each.shown_key for each in so_far] == ["unadapted", "self_training", "recommended"]
    assert choice_line(so_far[0]).startswith("Best so far") and not so_far[-1].complete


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
