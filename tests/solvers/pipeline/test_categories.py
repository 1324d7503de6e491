"""Text columns as features, in runs, shift measures and models."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from shiftlens.solvers import load_domains, run_experiment
from shiftlens.solvers._measures import measure_shift, most_shifted
from shiftlens.solvers._pipeline import Experiment, align
from shiftlens.solvers._views import find_changes


def survey(seed, rows=60, soils=("clay", "sand")):
    """Only the soil tells the class."""
    rng = np.random.default_rng(seed)
    soil = np.resize(soils, rows)
    frame = pd.DataFrame({"soil": soil, "wet": rng.choice(["Yes", "No"], rows)})
    frame[["a", "b"]] = rng.normal(size=(rows, 2)).round(3)
    return frame.assign(label=np.where(np.char.lower(soil) == "clay", "oak", "pine"))


@pytest.fixture
def save(tmp_path):
    def save(frame, name):
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
        return tmp_path / f"{name}.csv"

    return save


def accuracy(source, target, **options):
    domains = load_domains(source, **options), load_domains(target, **options)[0]
    return run_experiment(*domains, "source-only", classifier="linear-svm").accuracy


def test_categories_are_used_unless_switched_off(save):
    source, target = save(survey(0), "source"), save(survey(1, soils=("Sand", "CLAY")), "target")
    assert load_domains(source)[0].X.shape == (60, 2)
    assert accuracy(source, target) == 1
    assert accuracy(source, target, drop="soil") < 0.7
    assert accuracy(source, target, categories=False) < 0.7


def test_every_domain_gets_the_columns_of_all(save):
    target = survey(1, soils=("peat", "sand", "sand")).assign(farm="south")
    target.loc[1, "soil"] = None
    paths = save(survey(0).assign(farm="north"), "source"), save(target, "target")
    (source, target), notes = align([load_domains(path)[0] for path in paths])
    assert source.feature_names == ("a", "b", "soil=clay", "soil=peat", "soil=sand", "wet=No", "wet=Yes")
    assert target.X[:3, 2:5].tolist() == [[0, 1, 0], [0, 0, 0], [0, 0, 1]]
    assert notes == ["farm is constant within each domain, so it only names them, and is left out."]
    assert np.array_equal(align([source, target])[0][1].X, target.X)


def aligned(folder):
    return align([load_domains(folder / f"{side}.csv")[0] for side in ("source", "target")])[0]


def test_a_shift_in_a_text_column_is_found(cases):
    source, target = aligned(cases / "categorical-shift-unseen")
    assert measure_shift(source.X, target.X).size != "none"
    first, *rest = find_changes(Experiment((source,), target)).features
    assert (first.name, first.change, len(rest)) == ("region", "from 90% north to 90% south", 4)
    assert first.gap == pytest.approx(0.8)


@pytest.mark.parametrize("sizes", [(), (15, 15)])
def test_a_column_that_only_names_its_file_is_no_shift(cases, sizes):
    source, target = aligned(cases / "constant-column-as-shift")
    source.X[15:, 0] -= len(sizes)
    shift = measure_shift(source.X, target.X, names=source.feature_names, sizes=sizes)
    assert (shift.size, shift.left_out) == ("none", ("version",))
    assert "version" in shift.in_words()
    assert "version" not in [
        found.name for found in most_shifted(source.X, target.X, source.feature_names, sizes=sizes)
    ]


def test_a_model_keeps_its_categories(tmp_path, save, cli):
    model = tmp_path / "m.npz"
    source, target = save(survey(0), "source"), save(survey(1), "target")
    cli(
        "run",
        "--source",
        source,
        "--target",
        target,
        "--method",
        "source-only",
        "--classifier",
        "linear-svm",
        "--model",
        model,
    )
    applied = cli("apply", model, save(survey(2, 3, ("sand", "Clay", "peat")).drop(columns="label"), "new"))
    assert applied["domains"][0]["predictions"][:2] == ["pine", "oak"]
    assert applied["domains"][0]["accuracy"] is None
    assert any("new to the model" in note and "peat" in note for note in applied["notes"])
    assert "needs: soil" in cli("apply", model, save(survey(2).drop(columns="soil"), "new"), fails=True)


def test_a_first_version_project_leaves_text_columns_out(tmp_path, cli):
    folder = shutil.copytree(Path(__file__).parents[2] / "fixtures" / "version-1", tmp_path / "old")
    (project,) = folder.glob("*.shiftlens")
    cli("replay", project, "--features", tmp_path / "before.csv")
    stored = json.loads(project.read_text("utf-8"))
    for entry in stored["inputs"]:
        frame = pd.read_csv(folder / entry["path"], dtype=str)
        frame.assign(soil=np.resize(["clay", "sand"], len(frame))).to_csv(folder / entry["path"], index=False)
        entry["sha256"] = hashlib.sha256((folder / entry["path"]).read_bytes()).hexdigest()
    project.write_text(json.dumps(stored))
    cli("replay", project, "--features", tmp_path / "after.csv")
    assert (tmp_path / "after.csv").read_text("utf-8") == (tmp_path / "before.csv").read_text("utf-8")


def test_a_table_of_nothing_but_categories(tmp_path, save, cli):
    source, target = (
        save(survey(seed, soils=soils).drop(columns=["a", "b"]), f"{seed}")
        for seed, soils in enumerate([("clay", "sand"), ("sand", "clay", "sand")])
    )
    assert load_domains(source)[0].feature_names == ("soil=clay", "soil=sand", "wet=No", "wet=Yes")
    model = tmp_path / "m.npz"
    run = cli("run", "--source", source, "--target", target, "--method", "source-only", "--model", model)
    assert run["accuracy"] == cli("apply", model, target)["domains"][0]["accuracy"] == 1
