"""The sparse path against the dense one, with its threshold lowered."""

import numpy as np
import pytest
from scipy import sparse

from shiftlens.solvers import Domain, ShiftlensError, describe_shift, recommend, run_experiment
from shiftlens.solvers._core import silent
from shiftlens.solvers._export import FittedModel
from shiftlens.solvers._pipeline import RECIPES, Experiment, Settings, run, wide_sparse


@pytest.fixture
def pair(monkeypatch):
    for name, value in (("_WIDEST_DENSE", 100), ("_MOST_DENSE_VALUES", 1000), ("_FULLEST", 150)):
        monkeypatch.setattr(wide_sparse, name, value)
    rng, y = np.random.default_rng(0), np.arange(90) % 3
    rates = 0.02 + 1.5 * (np.arange(400) // 40 == y[:, None])
    moved = rates + 3.0 * (np.arange(400) == 333)
    return [Domain(name, sparse.csr_array(rng.poisson(own)), y) for name, own in (("a", rates), ("b", moved))]


@pytest.mark.parametrize("recipe", RECIPES)
def test_rows_lie_as_they_would_if_dense(pair, recipe):
    dense = [Domain(domain.name, domain.X.toarray(), domain.y) for domain in pair]
    ours, plain = (
        np.vstack([*result.adapted_sources, result.adapted_target])
        for result in (run_experiment(*two, "nc", preprocess=recipe, pca=2) for two in (pair, dense))
    )
    assert np.linalg.norm(ours @ ours.T - plain @ plain.T) < 0.02 * np.linalg.norm(plain @ plain.T)


def test_a_run_its_model_and_recommend_need_no_option(pair, tmp_path):
    source, target = pair
    result = run(Experiment((source,), target, Settings("gfk")))
    assert result.prepared.recipe == "unit-centre"
    assert result.predictions.scores.accuracy > 0.95
    assert any("400 sparse features are reduced" in note for note in result.notes)
    FittedModel.of(result).save(tmp_path / "model.npz")
    assert list(FittedModel.load(tmp_path / "model.npz").predict(target, silent)) == list(
        result.predictions.labels
    )
    assert np.mean(recommend([source, source], target.X).predictions == target.y) > 0.95


def test_the_changed_feature_keeps_its_name(pair):
    assert describe_shift(*pair).features[0]["name"] == "column 334"


def test_a_gap_is_refused(pair):
    X = pair[1].X.astype(float)
    X.data[5] = np.nan
    with pytest.raises(ShiftlensError, match="missing or infinite"):
        run_experiment(pair[0], X, "gfk")
