"""What every method of the registry promises."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from shiftlens.solvers import Domain, ShiftlensError
from shiftlens.solvers._core import Cancelled
from shiftlens.solvers._methods import Page
from shiftlens.solvers._methods.registry import METHODS
from shiftlens.solvers._pipeline import Experiment, Settings, Split, run

pytestmark = pytest.mark.parametrize(
    "method_id", [key for key in METHODS if not METHODS[key].build().needs_numbers()]
)

WITHOUT_CHARTS = ("asvm", "coral", "source-only", "target-only", "nc")
WITHOUT_CHARTS += ("z-score", "ranks", "linear-ot", "importance", "shares", "clusters", "average")
WITHOUT_CHARTS += ("recentre", "ds", "pds", "tca", "auto", "corrected")
TRAINING = np.arange(9)


def domain(name, seed, rows=45, shift=0.3):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 3
    X = 2 * np.tile(np.eye(3), 4)[y] + rng.standard_normal((rows, 12)) + shift * rng.standard_normal(12)
    X.flags.writeable = False
    return Domain(
        name, X, np.array(["ant", "bee", "cat"], object)[y], row_names=[f"s{at}" for at in range(rows)]
    )


def inputs():
    target = domain("target", 3)
    known = np.where(np.isin(np.arange(45), TRAINING), target.y, None)
    return [domain("first", 1), domain("second", 2, rows=30)], replace(target, y=known)


def run_on(method_id, target, **settings):
    split = Split((np.arange(45),), TRAINING)
    return run(Experiment((domain("source", 1),), target, Settings(method_id, **settings), split))


def test_a_clone_has_the_declared_parameters_and_no_fit(method_id):
    method = METHODS[method_id].build().fit(*inputs())
    twin = clone(method)
    assert twin.get_params() == method.get_params() == METHODS[method_id].build().get_params()
    assert set(twin.get_params()) == {parameter.name for parameter in twin.parameters}
    assert all(parameter.help for parameter in twin.parameters)
    with pytest.raises(NotFittedError):
        twin.transform(np.ones((1, 12)))


def test_fits_repeat_exactly_whatever_came_before(method_id):
    method = METHODS[method_id].build()
    first_sources, first_target = method.fit_transform(*inputs())
    method.fit([domain("other", 7)], domain("another", 8))
    sources, target = method.fit_transform(*inputs())
    for before, after in zip([*first_sources, first_target], [*sources, target], strict=True):
        np.testing.assert_array_equal(before, after)
    assert [len(X) for X in sources] == [45, 30]
    np.testing.assert_allclose(method.transform(inputs()[1].X[:5]), target[:5], atol=1e-10)


def test_the_input_is_neither_changed_nor_returned(method_id):
    sources, target = inputs()
    adapted_sources, adapted_target = METHODS[method_id].build().fit_transform(sources, target)
    fresh_sources, fresh_target = inputs()
    for given, fresh, adapted in zip(
        [*sources, target], [*fresh_sources, fresh_target], [*adapted_sources, adapted_target], strict=True
    ):
        np.testing.assert_array_equal(given.X, fresh.X)
        np.testing.assert_array_equal(given.y, fresh.y)
        assert not np.shares_memory(given.X, adapted)


def test_a_fit_can_be_cancelled_at_its_first_middle_and_last_report(method_id):
    reports = []
    method = METHODS[method_id].build().fit(*inputs(), reports.append)
    for allowed in (0, len(reports) // 2, len(reports) - 1):
        remaining = iter(range(allowed))

        def cancel(_, remaining=remaining):
            if next(remaining, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            method.fit(*inputs(), cancel)
        with pytest.raises(NotFittedError):
            method.transform(np.ones((1, 12)))


@pytest.mark.parametrize("classifier", ["1nn", "rbf-svm"])
def test_test_labels_change_the_score_and_nothing_else(method_id, classifier):
    target = domain("target", 3)
    wrong = target.y.copy()
    wrong[9:] = np.roll(wrong[9:], 1)
    honest = run_on(method_id, target, classifier=classifier)
    misled = run_on(method_id, replace(target, y=wrong), classifier=classifier)
    np.testing.assert_array_equal(honest.adapted.sources[0], misled.adapted.sources[0])
    np.testing.assert_array_equal(honest.predictions.raw, misled.predictions.raw)
    assert misled.predictions.scores.accuracy < 0.4 < 0.65 < honest.predictions.scores.accuracy


def test_it_explains_itself(method_id):
    result = run_on(method_id, domain("target", 3))
    entry, diagnostics = METHODS[method_id], result.fitted.diagnostics(lambda _: None)
    charts = [chart for page in diagnostics if isinstance(page, Page) for chart in page.charts]
    assert all(chart.caption and np.isfinite(chart.series[0].y).all() for chart in charts)
    assert bool(charts) == (method_id not in WITHOUT_CHARTS)
    assert entry.summary.endswith(".") and entry.kind.fails_when.endswith(".")
    automatic = {name for name, value in entry.build().get_params().items() if value == "auto"}
    assert automatic - {"target_C"} <= set(result.fit.chosen) <= set(entry.build().get_params())


def test_without_target_labels_it_runs_or_says_that_it_needs_them(method_id):
    method, sources, target = METHODS[method_id].build(), inputs()[0], replace(domain("target", 3), y=None)
    if method.needs_target_labels():
        with pytest.raises(ShiftlensError, match="labelled target rows"):
            method.fit(sources, target)
    else:
        assert np.isfinite(method.fit_transform(sources, target)[1]).all()
