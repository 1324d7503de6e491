from dataclasses import replace

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.neighbors import KNeighborsRegressor

from shiftlens.solvers import Affine, Domain, Fit, Method, ShiftlensError, load_example, run_experiment
from shiftlens.solvers._core import task_doubt
from shiftlens.solvers._methods.registry import METHODS
from shiftlens.solvers._models import REGRESSORS, Regressor
from shiftlens.solvers._models.regressors import _pls_path

NEED_CLASSES = {"asvm", "itml", "metric", "self-training", "shares", "clusters", "average", "jda", "meda"}


def plane(name, seed, rows=60, offset=0.0):
    X = np.random.default_rng(seed).standard_normal((rows, 8))
    return Domain(name, X + offset, 5 + X @ np.arange(8.0) / 7)


def regress(source, target, method="nc", parameters=None, **more):
    return run_experiment([source], target, method, parameters, task="regression", **more)


def test_the_scores_are_scikit_learns_in_the_labels_units():
    target = plane("t", 1, offset=0.3)
    result = regress(plane("s", 0), target)
    errors, predicted = result.errors, result.predictions
    assert result.accuracy is None and predicted.dtype == float
    assert errors.rmse == pytest.approx(root_mean_squared_error(target.y, predicted))
    assert errors.mae == pytest.approx(mean_absolute_error(target.y, predicted))
    assert errors.r2 == pytest.approx(r2_score(target.y, predicted))
    assert errors.bias == pytest.approx(0.3 * 4, abs=1e-3)


def test_the_regressors_agree_with_scikit_learns():
    source, new = plane("s", 0), plane("t", 1).X
    X, y = source.X, np.sin(source.y)
    for kind, theirs in (
        ("knn", KNeighborsRegressor()),
        ("extra-trees", ExtraTreesRegressor(random_state=0)),
    ):
        np.testing.assert_allclose(
            Regressor(kind).train(X, y).scores(new)[:, 0], theirs.fit(X, y).predict(new)
        )
    path = _pls_path(X, y, np.ones(60), 4).scores(new)
    for count in range(1, 5):
        np.testing.assert_allclose(path[:, count], PLSRegression(count, scale=False).fit(X, y).predict(new))


@pytest.mark.parametrize("kind", [*REGRESSORS, KNeighborsRegressor()], ids=str)
def test_weights_reach_every_regressor_and_tiny_sources_train(kind):
    X = np.tile(plane("s", 0).X, (2, 1))
    y, weights = np.repeat([0.0, 10.0], 60), np.repeat([1e-3, 1], 60)
    assert Regressor(kind).train(X, y, weights=weights).scores(X).mean() > 8
    for rows in (1, 2, 3) * isinstance(kind, str):
        assert np.isfinite(Regressor(kind).train(X[:rows], X[:rows, 0]).scores(X)).all()


@pytest.mark.parametrize("method", METHODS)
def test_each_method_predicts_without_seeing_test_labels_or_says_why_it_cannot(method):
    source, target = load_example("two-instruments", rows=40)
    if method in NEED_CLASSES:
        with pytest.raises(ShiftlensError, match=r"cannot predict numbers: it \w+"):
            regress(source, target, method)
        return
    known = dict(enumerate(target.y[:12].tolist()))
    first, second = (
        regress(source, replace(target, y=y), method, labels=known, pca=12) for y in (target.y, -target.y)
    )
    np.testing.assert_array_equal(first.predictions, second.predictions)
    assert first.errors.rmse < second.errors.rmse


def test_a_plugin_sees_the_values_that_training_may_use():
    seen = []

    class Look(Method):
        def adapt(self, problem, progress):
            seen.append(problem)
            return Fit.shared(problem, Affine())

    source = plane("s", 0)
    regress(source, plane("t", 1), Look(), target_per_class=7)
    np.testing.assert_array_equal(seen[0].source_values[0], source.y)
    assert np.isfinite(seen[0].target_values).sum() == (seen[0].target_codes == 0).sum() == 7


def test_recentring_and_slope_and_bias_undo_planted_faults():
    source = plane("s", 0)
    assert regress(source, replace(source, X=source.X + 3), "recentre").errors.rmse < 1e-3
    target = replace(source, y=2 * source.y - 1)
    assert regress(source, target, "slope-bias", target_per_class=3).errors.rmse < 1e-3
    assert regress(source, target, "slope-bias", {"correct": "bias"}, target_per_class=3).errors.rmse > 1


@pytest.mark.parametrize("method", ["ds", "pds"])
def test_standardisation_pairs_by_id_and_undoes_a_planted_blur(method):
    rng = np.random.default_rng(0)
    true = rng.standard_normal((90, 8))
    read, order = true * np.linspace(0.5, 2, 8) + 0.2 * np.eye(8, k=1) @ np.ones(8), rng.permutation(60)
    read[:, 1:] += 0.1 * true[:, :-1]
    ids = np.array([f"id{row}" for row in range(90)])
    source = Domain("s", true[:60], true[:60].sum(1), row_names=ids[:60])
    target = Domain("t", read[30:][order], true[30:].sum(1)[order], row_names=ids[30:][order])
    result = regress(source, target, method, {"ridge": 1e-6}, preprocess="none")
    np.testing.assert_allclose(result.adapted_target, true[30:][order], atol=1e-2)
    with pytest.raises(ShiftlensError, match="same id"):
        regress(source, replace(target, row_names=None), method)
    with pytest.warns(match="name the same samples"):
        regress(source, replace(target, row_names=ids[:60]), method)


def test_continuous_labels_name_the_option_before_anything_runs():
    source, target = plane("s", 0), plane("t", 1)
    with pytest.raises(ShiftlensError, match="task='regression'"):
        run_experiment([source], target, "nc")
    assert run_experiment([source], target, "nc", task="classification").accuracy == 0
    rng = np.random.default_rng(0)
    for prices in (rng.integers(50_000, 900_000, 5000), rng.integers(18, 90, 5000), rng.permutation(5000)):
        houses = Domain("houses", np.zeros((5000, 2)), prices)
        with pytest.raises(ShiftlensError, match="task='regression'"):
            run_experiment(houses, houses.X, progress=pytest.fail)
    assert task_doubt([Domain("many", np.zeros((5000, 1)), rng.integers(0, 1000, 5000))]) is None
    for classes in (
        np.arange(60) % 30,
        np.arange(60) % 4 / 2,
        np.arange(60).astype(str).astype(object) + "a",
    ):
        assert task_doubt([replace(source, y=classes)]) is None


def test_a_regressor_goes_by_either_keyword_and_wrong_models_or_labels_are_named():
    source, target = plane("s", 0), plane("t", 1)
    assert run_experiment([source], target, "nc", regressor=LinearRegression()).errors.rmse < 1e-9
    assert regress(source, target, classifier=LinearRegression()).errors.rmse < 1e-9
    for model, said in ((LogisticRegression(), "predicts classes"), ("rbf-svm", "one of ridge")):
        with pytest.raises(ShiftlensError, match=said):
            regress(source, target, classifier=model)
    with pytest.raises(ShiftlensError, match="row 2 of s has 'high'"):
        regress(replace(source, y=["1.50", "high", *source.y[2:]]), target)
