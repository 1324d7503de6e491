from dataclasses import replace

import numpy as np
import pytest

from shiftlens.solvers import Domain, ShiftlensError, load_example, recommend
from shiftlens.solvers._core import silent
from shiftlens.solvers._models import Linear, calibrated
from shiftlens.solvers._tasks import NumberAudit


def rmse(predicted, truth):
    return np.sqrt(np.mean((predicted - truth) ** 2))


def test_an_instruments_offset_is_removed_and_a_true_change_is_kept():
    source, target = load_example("two-instruments", standards=0, rows=60)
    answer = recommend([source], target.X, task="regression")
    assert answer.predictions.dtype == float and rmse(answer.predictions, target.y) < 0.4 * target.y.std()
    assert not answer.intervals_trusted and "not to be trusted" in answer.report
    assert "erases a true change" in answer.report

    X = np.random.default_rng(0).standard_normal((160, 6))
    X[80:, 0] += 3
    y = X[:, 0] + 0.3 * X[:, 1]
    assert rmse(recommend([Domain("s", X[:80], y[:80])], X[80:], task="regression").predictions, y[80:]) < 0.1


def test_paired_samples_keep_a_true_change_across_instruments():
    source, target = load_example("two-instruments", rows=100)
    rich = (target.y > 12) | (np.arange(100) < 12)
    chosen = Domain("t", target.X[rich], row_names=np.array(target.row_names)[rich].tolist())
    assert rmse(recommend([source], chosen, task="regression").predictions, target.y[rich]) < 0.2


@pytest.mark.parametrize("rows", [(3, 1), (5, 3), (30, 2)])
def test_tiny_domains_and_constant_labels_give_numbers(rows):
    X = np.random.default_rng(0).standard_normal((40, 4))
    for y in (X[:, 0], np.full(40, 2.5)):
        source = Domain("s", X[: rows[0]], y[: rows[0]])
        target = Domain("t", X[-rows[1] :], [1.5] + [None] * (rows[1] - 1))
        predictions = recommend([source], target, task="regression").predictions
        assert np.isfinite(predictions).all() and predictions[0] == 1.5


def test_what_is_about_classes_is_refused():
    source, target = load_example("two-instruments", rows=20)
    with pytest.raises(ShiftlensError, match="task='regression'"):
        recommend([source], target.X)
    with pytest.raises(ShiftlensError, match="about classes"):
        recommend([source], target.X, task="regression", aim="balanced")
    with pytest.raises(ShiftlensError, match="source labels"):
        recommend([replace(source, y=None)], target.X, task="regression")


@pytest.mark.parametrize(("slope", "bias", "worst"), [(1, 0, 1.08), (1.5, 1, 0.3)])
def test_ten_labels_correct_only_what_is_wrong_and_their_intervals_cover(slope, bias, worst):
    model, figures = Linear(np.zeros(1, int), np.eye(3)[:, :1], np.zeros(1)), []
    for seed in range(80):
        rng = np.random.default_rng(seed)
        X = rng.standard_normal((200, 3))
        y = slope * X[:, 0] + bias + 0.2 * rng.standard_normal(200)
        blend = calibrated([model, model], np.array([0.5, 0.5]), (X[:10], y[:10]), X, 1.0, silent)
        predicted = blend.scores(X[10:])[:, 0]
        covered = np.mean(np.abs(predicted - y[10:]) <= blend.half_width)
        figures.append((rmse(predicted, y[10:]) / rmse(X[10:, 0], y[10:]), covered))
    ratio, covered = np.mean(figures, 0)
    assert ratio < worst and 0.87 < covered < 0.95


@pytest.mark.parametrize("rows", [10, 30, 100])
@pytest.mark.parametrize("draw", ["normal", "laplace", "exponential"])
def test_the_audits_interval_covers_the_true_rmse(rows, draw):
    rng = np.random.default_rng(0)
    residuals = getattr(rng, draw)(size=20_000)
    audits = [NumberAudit.of(rng.choice(residuals, rows), len(residuals)) for _ in range(1000)]
    truth = rmse(residuals, 0)
    assert 0.93 < np.mean([each.low <= truth <= each.high for each in audits]) < 0.999
