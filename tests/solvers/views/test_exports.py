import csv
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from scipy import io

from shiftlens.solvers import load_domains, run_experiment
from shiftlens.solvers._methods.registry import METHODS
from shiftlens.solvers._models import CLASSIFIERS
from shiftlens.solvers._pipeline import Experiment
from shiftlens.solvers._project import ViewSettings
from shiftlens.solvers._views import stage_charts, watch, whole_figure
from shiftlens.solvers._views.figures import draw_figure


@pytest.fixture
def run(files, cli):
    return lambda *flags, **how: cli("run", "--source", files[0], "--target", files[1], *flags, **how)


@pytest.mark.parametrize("suffix", [".npz", ".mat"])
def test_arrays_keep_the_row_order_and_the_labels(run, files, tmp_path, suffix):
    source, target = (load_domains(path)[0] for path in files)
    run(
        "--method", "rdalr", "--out", tmp_path / f"rows{suffix}", "--features", tmp_path / f"features{suffix}"
    )
    read = np.load if suffix == ".npz" else lambda path: io.loadmat(path, simplify_cells=True)
    rows, features = read(tmp_path / f"rows{suffix}"), read(tmp_path / f"features{suffix}")
    expected = run_experiment(source, target, "rdalr")
    assert list(rows["row"]) == [*range(1, 61)] * 2
    assert list(rows["label"]) == list(features["label"]) == [*source.y, *target.y]
    assert list(rows["prediction"][60:]) == list(expected.predictions)
    assert list(np.isnan(rows["outlier_score"])) == [False] * 60 + [True] * 60
    np.testing.assert_allclose(
        features["features"], np.vstack([*expected.adapted_sources, expected.adapted_target])
    )


def test_no_cell_of_a_csv_is_a_formula(run, tmp_path):
    run("--out", tmp_path / "rows.csv", "--features", tmp_path / "features.csv")
    for name in ("rows.csv", "features.csv"):
        with (tmp_path / name).open(encoding="utf-8-sig") as stream:
            cells = {cell for row in csv.reader(stream) for cell in row}
        assert {"'=1+1", "<b>x</b>", "a$_$b"} <= cells
        assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    assert pd.read_csv(tmp_path / "rows.csv")["after_x"].dtype == float


def test_names_stay_text_in_a_figure(files):
    source, target = (load_domains(path)[0] for path in files)
    scene = watch(Experiment((source,), target))
    figure = draw_figure(*whole_figure(scene, stage_charts(scene, ViewSettings(colouring="class"))))
    figure.draw_without_rendering()  # as a formula, a$_$b is a syntax error
    assert {"=1+1", "<b>x</b>", r"a\$_\$b", "_d"} <= {text.get_text() for text in figure.findobj(Text)}


@pytest.mark.parametrize(("suffix", "mark"), [(".png", b"\x89PNG"), (".svg", b"<svg")])
def test_figure_formats(run, tmp_path, suffix, mark):
    run("--method", "gfk", "--figure", tmp_path / f"figure{suffix}")
    assert mark in (tmp_path / f"figure{suffix}").read_bytes()[:400]


@pytest.mark.parametrize(
    "flags",
    [("--method", method) for method in METHODS if method not in ("slope-bias", "blend", "ds", "pds")]
    + [("--classifier", kind, "--pca", 9) for kind in CLASSIFIERS],
    ids=lambda flags: flags[1],
)
def test_a_saved_model_repeats_the_runs_predictions_on_reordered_columns(run, cli, files, tmp_path, flags):
    run(*flags, "--target-per-class", 3, "--model", tmp_path / "model.npz", "--out", tmp_path / "rows.npz")
    pd.read_csv(files[1]).drop(columns="label").iloc[:20, ::-1].to_csv(tmp_path / "new.csv", index=False)
    (applied,) = cli("apply", tmp_path / "model.npz", tmp_path / "new.csv")["domains"]
    assert applied["predictions"] == list(np.load(tmp_path / "rows.npz")["prediction"][60:80])


def test_bad_outputs_and_models_get_a_message(run, cli, files, tmp_path):
    assert "must end in .csv" in run("--out", tmp_path / "rows.txt", fails=True)
    assert "Cannot write" in run("--out", tmp_path / "absent" / "rows.csv", fails=True)
    before = files[1].read_bytes()
    assert "is an input" in run("--out", files[1], fails=True)
    assert files[1].read_bytes() == before
    (tmp_path / "model.npz").write_bytes(pickle.dumps({}))
    assert "not a Shiftlens model" in cli("apply", tmp_path / "model.npz", files[1], fails=True)
    run("--model", tmp_path / "model.npz")
    pd.read_csv(files[1]).iloc[:, 1:].to_csv(tmp_path / "short.csv", index=False)
    assert "@f0" in cli("apply", tmp_path / "model.npz", tmp_path / "short.csv", fails=True)


def test_run_and_rank_report_fractions_and_check_their_flags(run, cli, files):
    source, target = (load_domains(path)[0] for path in files)
    report = run("--method", "gfk", "--set", "n_components=4")
    assert report["accuracy"] == run_experiment(source, target, "gfk", {"n_components": 4}).accuracy
    assert "NAME=VALUE" in run("--set", "alpha", fails=True)
    assert "alpha must be" in run("--method", "rdalr", "--set", "alpha=big", fails=True)
    assert "--method rdalr" in run("--set", "alpha=5", fails=True)
    ranked = cli("rank", *files, "--dimension", 3)
    assert (ranked["d"], ranked["targets"][0]["best_source"]) == (3, "a$_$b")
    assert "at least two" in cli("rank", files[0], fails=True)
