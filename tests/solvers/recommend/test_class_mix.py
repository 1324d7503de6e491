"""The class mix that the user tells."""

import argparse

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from shiftlens.solvers import Domain, ShiftlensError, recommend, run_experiment
from shiftlens.solvers._cli.task import _shares
from shiftlens.solvers._models import factors_for


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(2, 6))
def test_the_mean_probabilities_come_to_the_shares(seed, classes):
    rng = np.random.default_rng(seed)
    chances, shares = rng.dirichlet(np.ones(classes), 50), rng.dirichlet(np.full(classes, 3))
    odds = chances * factors_for(chances, shares)
    assert (odds / odds.sum(1, keepdims=True)).mean(0) == pytest.approx(shares, abs=1e-3)


@pytest.mark.parametrize("method", ["auto", "nc", "gfk"])
def test_told_shares_help_a_target_of_another_mix(town, method):
    source, target = town(0, wet=0.15), town(1, wet=0.85)
    blind, told = (
        run_experiment(source, target, method, classifier="logistic", shares=shares)
        for shares in (None, {"rain": 0.85})
    )
    assert told.accuracy > max(blind.accuracy + 0.05, 0.85)
    assert told.baseline_accuracy == blind.baseline_accuracy


@pytest.mark.parametrize(
    "shares", [{"rain": 80, "dry": 20}, {"Rain": 80}, {"dry": 0.2}, {"rain": 4, "dry": 1}]
)
def test_shares_as_people_give_them(town, shares):
    result = recommend(town(0), town(1).drop(columns="label"), shares=shares)
    assert result.probabilities.mean(0) == pytest.approx([0.2, 0.8], abs=0.01)


def test_an_absent_class_is_never_predicted():
    X, y = (
        np.repeat(10 * np.eye(3), 30, 0) + np.random.default_rng(0).normal(size=(90, 3)),
        np.repeat([1, 2, 3], 30),
    )
    assert set(recommend(Domain("s", X, y), X, shares={"3": 0}).predictions) == {1, 2}


def test_an_estimate_takes_the_labels_to_learn_from_and_no_others(town):
    source, target = town(0, wet=0.2), town(1, wet=0.7)
    labels = dict(enumerate(target.label[:60]))
    result = run_experiment(source, target, labels=labels, shares="labels")
    assert result.probabilities[:, 1].mean() == pytest.approx(0.7, abs=0.1)
    hidden = run_experiment(source, target.drop(columns="label"), labels=labels, shares="labels")
    assert np.array_equal(hidden.probabilities, result.probabilities)
    with pytest.raises(ShiftlensError, match="no target label may be learned from"):
        run_experiment(source, target, shares="labels")


@pytest.mark.parametrize(
    ("shares", "said"),
    [
        ({"snow": 0.1}, "'snow', which no source has"),
        ({"rain": -1}, "share of rain"),
        ({"rain": 0, "dry": 0}, "share of 0"),
        ("even", "shares must"),
    ],
)
def test_bad_shares_are_named(town, shares, said):
    with pytest.raises(ShiftlensError, match=said):
        recommend(town(0), town(1).drop(columns="label"), shares=shares)


def test_the_flag_takes_percentages_and_names_with_commas():
    assert _shares("rain, heavy=20%, dry=0.8") == {"rain, heavy": 0.2, "dry": 0.8}
    with pytest.raises(argparse.ArgumentTypeError, match="'dry' has no share"):
        _shares("rain=0.2,dry")


def test_a_saved_project_and_a_saved_model_keep_the_shares(town, cli, tmp_path):
    for seed, wet in enumerate((0.15, 0.85)):
        town(seed, wet).dropna().to_csv(tmp_path / f"{seed}.csv", index=False)
    files = "--source", tmp_path / "0.csv", "--target", tmp_path / "1.csv"
    kept = "--save", tmp_path / "p.shiftlens", "--model", tmp_path / "m.npz"
    told = cli("run", *files, "--shares", "rain=0.85", *kept)
    assert told["accuracy"] > cli("run", *files)["accuracy"]
    assert cli("replay", tmp_path / "p.shiftlens")["accuracy"] == told["accuracy"]
    assert cli("apply", tmp_path / "m.npz", tmp_path / "1.csv")["domains"][0]["accuracy"] == told["accuracy"]
