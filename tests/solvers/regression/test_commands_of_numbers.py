import json

import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers._export import as_python
from shiftlens.solvers._models import REGRESSORS
from shiftlens.solvers._project import load_project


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
    assert "Predicted against true" in (tmp_path / "f.svg").read_text("utf-8")


def test_the_benchmark_marks_the_lowest_error_and_tunes_by_it(cli, spectra):
    def bench(*flags, **more):
        return cli("bench", "--jobs", 1, "--tasks", "last", *flags, *spectra, **more)

    assert "--task regression" in bench("--protocol", "full", fails=True)
    methods = "--method", "nc", "--method", "pds:ridge=1e6/0.1"
    found = bench("--protocol", "full", "--task", "regression", "--target-per-class", 10, *methods)
    plain, paired = found["summary"]
    assert paired["rmse"] < plain["rmse"] and paired["best"] and not plain["best"]
    assert found["rows"][1]["chosen"]["ridge"] == 0.1
    again = bench(
        "--protocol", "regression-labelled", "--trials", 1, "--metric", "r2", "--method", "slope-bias"
    )
    assert 0.9 < again["summary"][0]["r2"] < 1


def test_recommend_labels_audits_reports_and_saves_its_intervals(cli, spectra, tmp_path):
    def recommend(*flags, **more):
        return cli("recommend", "--source", spectra[0], "--target", unlabelled, *flags, **more)

    table, unlabelled = pd.read_csv(spectra[1]), tmp_path / "new.csv"
    table.drop(columns="label").to_csv(unlabelled, index=False)
    assert "--task regression" in recommend(fails=True)
    blind = recommend("--task", "regression")
    assert not blind["intervals_trusted"] and "not to be trusted" in blind["warnings"][0]
    for name, rows in (("labels", blind["rows_to_label"][:10]), ("audit", blind["rows_to_audit"][:30])):
        table.iloc[np.array(rows) - 1][["id", "label"]].to_csv(tmp_path / f"{name}.csv", index=False)
    files = {name: tmp_path / f"{name}.csv" for name in ("labels", "audit", "table")}
    files |= {"model": tmp_path / "m.npz", "report": tmp_path / "r.html", "out": tmp_path / "p.npz"}
    found = recommend(
        "--task", "regression", *(word for name in files for word in (f"--{name}", files[name]))
    )
    own = pd.read_csv(files["table"]).copy().assign(label=table.label).query("trained_on == 0")
    assert found["intervals_trusted"] and found["audit"]["high"] < found["audit"]["baseline"]["low"]
    assert own.label.between(own.low, own.high).mean() > 0.7
    cli("apply", files["model"], unlabelled, "--out", tmp_path / "again.csv")
    again = pd.read_csv(tmp_path / "again.csv").loc[own.index]
    np.testing.assert_allclose(again[["prediction", "low", "high"]], own[["prediction", "low", "high"]])
    assert "checked rows the RMSE is" in files["report"].read_text("utf-8")


@pytest.mark.parametrize("name", ["y", "protein"])
def test_the_number_to_predict_is_found_by_its_name_or_as_the_word_among_wavelengths(
    run, cli, spectra, tmp_path, name
):
    flags = "--task", "regression", "--method", "recentre"
    expected = run(*flags)["rmse"]
    for path in spectra:
        table = pd.read_csv(path).rename(columns={"label": name})
        table.rename(columns=lambda own: f"nm{own}" if name == "y" and own.isdigit() else own).to_csv(
            path, index=False
        )
    assert run(*flags, "--model", tmp_path / "m.npz")["rmse"] == pytest.approx(expected)
    assert len(cli("apply", tmp_path / "m.npz", spectra[1])["domains"][0]["predictions"]) == 60


def test_a_version_1_project_keeps_its_classes_and_a_copied_script_its_task(
    run, cli, spectra, tmp_path, capsys
):
    path = tmp_path / "p.shiftlens"
    facts = run("--regressor", "pls", "--method", "recentre", "--save", path)
    exec(as_python(load_project(path).document), names := {})
    assert names["result"].errors.rmse == facts["rmse"] and "adapted: RMSE" in capsys.readouterr().out
    stored = json.loads(path.read_text("utf-8"))
    del stored["settings"]["task"], stored["settings"]["regressor"]
    path.write_text(json.dumps(stored | {"version": 1, "history": []}))
    assert cli("replay", path)["accuracy"] is not None
    labels = pd.read_csv(spectra[0]).label
    assert cli("inspect", spectra[0])["files"][0]["domains"][0]["range"] == [labels.min(), labels.max()]
