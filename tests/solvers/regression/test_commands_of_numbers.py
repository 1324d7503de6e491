import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers._classifiers.regressors import REGRESSORS


@pytest.fixture
def run(cli, spectra):
    return lambda *flags, **more: cli("run", "--source", spectra[0], "--target", spectra[1], *flags, **more)


def test_without_the_task_the_flag_is_named(run):
    assert "--task regression" in run(fails=True)


@pytest.mark.parametrize(
    "flags",
    [("--method", "pds", "--regressor", kind) for kind in REGRESSORS]
    + [("--method", method, "--target-per-class", 5) for method in ("slope-bias", "ds", "recentre", "gfk")],
    ids=str,
)
def test_a_saved_model_repeats_the_run_and_its_errors(run, cli, spectra, tmp_path, flags):
    model, out = tmp_path / "model.npz", tmp_path / "rows.csv"
    facts = run("--task", "regression", *flags, "--model", model, "--out", out)
    rows = pd.read_csv(out).query("domain == 'field'")
    assert facts["rmse"] == pytest.approx(np.sqrt(np.mean(rows.residual.dropna() ** 2)))
    (applied,) = cli("apply", model, spectra[1])["domains"]
    np.testing.assert_allclose(applied["predictions"], rows.prediction)
    assert applied["bias"] == pytest.approx(np.mean(rows.prediction - rows.label))


def test_a_project_replays_and_its_figure_is_drawn(run, cli, tmp_path):
    first = run("--task", "regression", "--method", "ds", "--save", tmp_path / "p.shiftlens")
    assert first["rmse"] < 0.3 * first["baseline_rmse"] and first["accuracy"] is None
    flags = "--projection", "residuals", "--colour", "value", "--figure", tmp_path / "f.svg"
    assert cli("replay", tmp_path / "p.shiftlens", *flags)["rmse"] == first["rmse"]
    assert "Predicted against true" in (tmp_path / "f.svg").read_text()
