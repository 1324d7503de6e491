"""One baseline, for which nothing is fitted on the target, and one set of figures wherever they show."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy.stats import binomtest
from sklearn.metrics import precision_score, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from shiftlens.solvers import Domain, load_domains, recommend, run_experiment
from shiftlens.solvers._pipeline import Experiment, Settings, run
from shiftlens.solvers._review import verdict


def judged(source, target, method="nc", **settings):
    return verdict(run(Experiment((source,), target, Settings(method, **settings))))


@pytest.mark.parametrize(
    "settings",
    [{}, {"method": "rdalr"}, {"method": "gfk", "pca": 3}, {"method": "nc", "preprocess": "together"}],
)
def test_a_rows_baseline_depends_on_no_other_target_row(table, settings):
    source, target = table("a", 1), table("b", 2, offset=1)
    wild = target.X.copy()
    wild[60:] = 40 * wild[60:] - 9
    first, second = (
        run(Experiment((source,), replace(target, X=X), Settings(target_per_class=count, **settings)))
        for X, count in ((target.X, 0), (wild, 5))
    )
    np.testing.assert_allclose(first.baseline.raw[:60], second.baseline.raw[:60], atol=1e-9)


def test_a_broken_unit_shows_before_and_is_mended_by_rescaling(table):
    source, target = table("a", 1), table("b", 2)
    broken = replace(target, X=target.X * np.r_[1000, np.ones(target.X.shape[1] - 1)])
    result = run_experiment(source, broken, "gfk")
    mean, spread = source.X.mean(0), source.X.std(0)
    at_home = KNeighborsClassifier(1).fit((source.X - mean) / spread, source.y)
    assert result.baseline_accuracy == at_home.score((broken.X - mean) / spread, target.y)
    assert result.baseline_accuracy + 0.15 < result.rescaled_accuracy
    assert judged(source, broken, "gfk").figure.count("→") == 2


@pytest.mark.parametrize("method", ["auto", "gfk"])
def test_the_baseline_of_pixels_is_no_straw_man_and_all_ten_digits_are_not_called_some(data, method):
    usps, mnist = load_domains(next((data / "usps-mnist").glob("*.mat")))
    result = run_experiment(usps, mnist, method, max_rows=700)
    raw = run_experiment(usps, mnist, "nc", preprocess="none", max_rows=700)
    assert result.baseline_accuracy > raw.accuracy - 0.03
    assert "some of the classes" not in " ".join(result.notes)


def test_nothing_is_green_within_noise_or_below_the_commonest_class(table):
    source, moved = table("a", 1), table("b", 2, offset=5)
    said = judged(source, moved)
    before, *_, after = (float(part.strip(" %")) for part in said.figure.split("→"))
    assert (said.tone, said.change, said.advice.kind) == ("gain", f"{after - before:+.1f} points", "use")
    few = replace(moved, y=np.where(np.arange(120) % 30 == 0, moved.y, np.nan))
    assert (judged(source, few).tone, judged(source, few).advice.kind) == ("even", "unchecked")
    skewed = table("c", 3, (200, 10, 0), offset=-6)
    said = judged(source, skewed, preprocess="zscore")
    assert said.change.startswith("+") and (said.tone, said.advice.kind) == ("even", "do not use")


def test_the_details_of_a_score_match_scikit_learn_and_scipy(table, files, cli):
    source, target = table("a", 1), table("b", 2, offset=1.5)
    result = recommend(source, target.X)
    checks, rows = result.audit(dict(enumerate(target.y))), result.to_frame()
    assert checks.auc == pytest.approx(roc_auc_score(target.y, result.probabilities, multi_class="ovr"))
    assert list(checks.precision.values()) == pytest.approx(
        precision_score(target.y, result.predictions, average=None)
    )
    assert sum(sum(row.values()) for row in checks.confusion.values()) == 120
    old, new = rows.baseline_prediction == target.y, rows.prediction == target.y
    assert checks.baseline.p_value == pytest.approx(
        binomtest(int(sum(new & ~old)), int(sum(new != old))).pvalue
    )


def test_every_command_file_and_report_has_the_same_figures_and_columns(files, cli, tmp_path):
    pair, facts, tables = ("--source", files[0], "--target", files[1]), {}, {}
    for command in ("run", "recommend"):
        out, page = tmp_path / f"{command}.csv", tmp_path / f"{command}.html"
        facts[command] = cli(command, *pair, "--out", out, "--report", page, "--model", tmp_path / "m.npz")
        tables[command] = pd.read_csv(out)
        shown = BeautifulSoup(page.read_text("utf-8"), "html.parser").strong.text
        assert shown == f"{facts[command]['baseline_accuracy']:.1%} → {facts[command]['accuracy']:.1%}"
    (facts["apply"],) = cli("apply", tmp_path / "m.npz", files[1], "--out", tmp_path / "apply.csv")["domains"]
    tables["apply"] = pd.read_csv(tmp_path / "apply.csv")
    for key in ("accuracy", "balanced_accuracy", "recall", "predictions", "confidences"):
        assert len({json.dumps(own[key]) for own in facts.values()}) == 1
    assert facts["run"]["baseline_accuracy"] == facts["recommend"]["baseline_accuracy"]
    of_target = tables["run"].tail(len(tables["apply"])).reset_index(drop=True)
    for name in ("recommend", "apply"):
        pd.testing.assert_frame_equal(of_target[tables[name].columns], tables[name], check_dtype=False)
    source, target = (load_domains(path)[0] for path in files)
    frame = run_experiment(source, target).to_frame()
    assert [name.lstrip("'") for name in tables["run"]] == list(frame)
    numeric = frame.select_dtypes("number")
    pd.testing.assert_frame_equal(numeric, tables["run"][numeric.columns], check_dtype=False)


@pytest.mark.parametrize("regressor", ["ridge", "pls"])
def test_rdalr_under_a_linear_regressor_gives_sane_numbers(data, regressor):
    corn = np.load(data / "real-shift" / "corn-nir.npz")
    source, target = (
        Domain(name, *(corn[key][corn["domain"] == name][first::2] for key in "Xy"))
        for first, name in enumerate(np.unique(corn["domain"])[:2])
    )
    result = run_experiment(source, target, "rdalr", regressor=regressor)
    assert result.errors.rmse < max(3 * result.baseline_errors.rmse, 1.3 * target.y.std())


def test_predictions_far_outside_the_sources_range_are_flagged():
    X = np.random.default_rng(0).normal(size=(60, 3))
    source = Domain("a", X, X[:, 0])
    assert not run_experiment(source, X[:40] * 0.9, "nc", task="regression").notes
    assert (
        "far outside the sources' range" in run_experiment(source, X + 30, "nc", task="regression").notes[0]
    )


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1, 1e8)])
@pytest.mark.parametrize("how", [{"method": "auto"}, {"method": "nc", "regressor": "random-forest"}])
def test_trees_see_labels_of_any_unit_and_offset(unit, offset, how):
    X = np.random.default_rng(0).uniform(-2, 2, (400, 2))
    y = offset + unit * np.sin(3 * X[:, 0])
    assert (
        run_experiment(
            Domain("a", X[:300], y[:300]), Domain("b", X[300:], y[300:]), task="regression", **how
        ).errors.r2
        > 0.9
    )
