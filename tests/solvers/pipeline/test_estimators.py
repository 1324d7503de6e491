"""Estimators in place of ids, and weights on their way to the classifier."""

import numpy as np
import pandas as pd
import pytest
import skada
import sklearn
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from shiftlens.solvers import rank_of_domain, run_experiment
from shiftlens.solvers._benchmark.protocols import Contender
from shiftlens.solvers._benchmark.tuning import tuned
from shiftlens.solvers._core import Domain, ShiftlensError, silent
from shiftlens.solvers._examples import load_example
from shiftlens.solvers._methods import GFK, Fit, Method, Problem
from shiftlens.solvers._models import CLASSIFIERS, Classifier
from shiftlens.solvers._numerics import Affine
from shiftlens.solvers._pipeline import Settings


@pytest.fixture(scope="module")
def pair():
    return load_example("subspace-shift", rows=80)


def test_our_estimator_gives_what_its_id_gives_and_is_left_unfitted(pair):
    gfk = GFK(4)
    by_id = run_experiment(*pair, "gfk", {"n_components": 4}, source_per_class=9)
    np.testing.assert_array_equal(
        run_experiment(*pair, gfk, source_per_class=9).adapted_target, by_id.adapted_target
    )
    np.testing.assert_array_equal(
        run_experiment(*pair, GFK(), {"n_components": 4}, source_per_class=9).adapted_target,
        by_id.adapted_target,
    )
    assert not hasattr(gfk, "angles_")


@pytest.mark.parametrize(
    "adapter", ["CORALAdapter", "SubspaceAlignmentAdapter", "GaussianReweightAdapter", "OTMappingAdapter"]
)
def test_a_skada_adapter_gives_what_it_gives_in_skadas_own_pipeline(adapter):
    source, target = load_example("turned-clouds", rows=60)
    ours = run_experiment(
        source, target, getattr(skada, adapter)(), preprocess="none", classifier=LogisticRegression()
    )
    X, sides = np.vstack([source.X, target.X]), np.repeat([1, -2], 60)
    with sklearn.config_context(enable_metadata_routing=True):
        regression = LogisticRegression().set_fit_request(sample_weight=True)
        theirs = skada.make_da_pipeline(getattr(skada, adapter)(), regression)
        theirs.fit(X, np.append(source.y == "B", [-1] * 60), sample_domain=sides)
        assert np.mean((ours.predictions == "B") == theirs.predict(target.X)) > 0.96


def test_a_skada_adapter_that_labels_the_target_is_trained_on_its_labels(pair):
    codes = np.append(np.unique(pair[0].y, return_inverse=True)[1], [-1] * 80)
    X, sides = np.vstack([domain.X for domain in pair]), np.repeat([1, -2], 80)
    labels = skada.OTLabelPropAdapter().fit_transform(X, codes, sample_domain=sides)[1][80:]
    ours = run_experiment(*pair, skada.OTLabelPropAdapter(), preprocess="none")
    np.testing.assert_array_equal(ours.predictions, np.array(list("ABCD"))[labels])


@pytest.mark.parametrize(
    "classifier",
    [SVC(decision_function_shape="ovo"), KNeighborsClassifier(4), LogisticRegression(class_weight={"A": 9})],
)
def test_a_scikit_learn_classifier_predicts_as_it_would_alone(pair, classifier):
    result = run_experiment(*pair, "nc", preprocess="none", classifier=classifier)
    np.testing.assert_array_equal(result.predictions, classifier.fit(pair[0].X, pair[0].y).predict(pair[1].X))


@pytest.mark.parametrize(
    ("name", "kind"), [("random-forest", RandomForestClassifier), ("extra-trees", ExtraTreesClassifier)]
)
def test_a_forest_of_plain_arrays_is_scikit_learns(pair, name, kind):
    codes, weights = np.unique(pair[0].y, return_inverse=True)[1], np.tile([0.5, 1.5], 40)
    ours = Classifier(name, seed=3).train(pair[0].X, codes, weights=weights)
    theirs = kind(random_state=3).fit(pair[0].X, codes, weights)
    np.testing.assert_allclose(ours.scores(pair[1].X), theirs.predict_proba(pair[1].X), atol=1e-12)


@pytest.mark.parametrize("wrong", [GFK, 3, SVC()])
def test_what_is_no_method_is_refused(pair, wrong):
    with pytest.raises(ShiftlensError, match="method must be an id"):
        run_experiment(*pair, wrong)


class Distrust(Method):
    """All but the first third of the source counts for next to nothing."""

    def adapt(self, problem, progress):
        return Fit.shared(problem, Affine(), source_weights=[np.repeat([1, 1e-4], [40, 80])])


def mislabelled():
    rng, y = np.random.default_rng(0), np.arange(120) % 2
    source, target = (4 * y[:, None] + rng.standard_normal((120, 2)) for _ in range(2))
    return Domain("source", source, np.append(y[:40], 1 - y[40:])), Domain("target", target, y)


@pytest.mark.parametrize("classifier", [*CLASSIFIERS, LogisticRegression(), KNeighborsClassifier(9)])
def test_weights_reach_every_classifier(classifier):
    result = run_experiment(*mislabelled(), Distrust(), classifier=classifier)
    assert result.baseline_accuracy < 0.5 < 0.75 < result.accuracy


def test_weights_reach_the_benchmarks_tuning(monkeypatch):
    seen, train = [], Classifier.train
    monkeypatch.setattr(Classifier, "train", lambda *given: seen.append(given[-1]) or train(*given))
    contender = Contender("", "", Settings(Distrust(), classifier="logistic"), {}, {})
    source, target = mislabelled()
    tuned(Problem.of([source], target), contender, (1.0, 2.0), 2, silent)
    assert [weights[:120].max() / weights[:120].min() for weights in seen] == pytest.approx([1e4] * 4)


def test_data_frames_are_matched_by_the_names_of_their_columns():
    rng = np.random.default_rng(0)
    source, target = (pd.DataFrame(rng.normal(size=(40, 4)) * [1, 2, 4, 8], columns=[*"abcd"]) for _ in "st")
    turned, gfk = target[[*"dcba"]], GFK(2)
    wanted = GFK(2).fit_transform(source.to_numpy(), target.to_numpy())[1]
    np.testing.assert_allclose(gfk.fit_transform(source, turned)[1], wanted)
    np.testing.assert_allclose(gfk.transform(turned), wanted)
    assert rank_of_domain(source, turned, 2) == pytest.approx(rank_of_domain(source.values, target.values, 2))
    with pytest.raises(ShiftlensError, match="load_domains reads"):
        GFK(2).fit(source.assign(town="Perth"), target)
