import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from shiftlens.solvers import ShiftlensError
from shiftlens.solvers._core import silent
from shiftlens.solvers._export import FittedModel, as_python
from shiftlens.solvers._pipeline import run
from shiftlens.solvers._project import load_project, resolve, save_project

FIXTURES = Path(__file__).parents[2] / "fixtures" / "version-1"


@pytest.fixture
def saved(files, cli):
    path = files[0].parents[1] / "p.shiftlens"
    flags = (
        "--method",
        "gfk-pls",
        "--set",
        "n_components=4",
        "--source-per-class",
        9,
        "--seed",
        3,
        "--drop",
        "@f0",
    )
    return path, cli("run", "--source", files[0], "--target", files[1], *flags, "--save", path)


def test_replay_gives_the_same_numbers_after_a_move_and_without_qt(saved, tmp_path):
    path, first = saved
    moved = Path(shutil.move(path.parent, tmp_path / "elsewhere")) / path.name
    script = (
        "import sys; sys.modules['PyQt6'] = sys.modules['pyqtgraph'] = None\n"
        "from shiftlens.solvers._cli.main import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", script, "replay", moved, "--json", "--figure", tmp_path / "f.pdf"]
    again = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (again["accuracy"], again["settings"], again["warnings"]) == (
        first["accuracy"],
        first["settings"],
        [],
    )
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")


def test_a_missing_file_can_be_relinked_and_a_changed_one_is_reported(saved, files, cli, tmp_path):
    path, first = saved
    folder = Path(shutil.move(files[0].parent, tmp_path / "archive"))
    assert "=1+1.csv is missing" in cli("replay", path, fails=True)
    assert cli("replay", path, "--relink", folder / files[0].name)["accuracy"] == first["accuracy"]
    target = folder / files[1].name
    target.write_text("".join(target.read_text("utf-8").splitlines(keepends=True)[:-1]))
    assert "a$_$b.csv has changed" in cli("replay", path, "--relink", folder / files[0].name)["warnings"][0]


def test_a_failed_save_leaves_the_old_file_whole(saved, monkeypatch):
    path, _ = saved
    before, project = path.read_bytes(), load_project(path)

    def full_disk(self, text, **_):
        self.write_bytes(text[:20].encode())
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", full_disk)
    with pytest.raises(ShiftlensError, match="No space left"):
        save_project(replace(project, history=()), path)
    assert path.read_bytes() == before
    assert sorted(entry.name for entry in path.parent.iterdir()) == ["data", "p.shiftlens"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:100], "damaged"),
        (lambda text: "[]", "not a Shiftlens project"),
        (lambda text: text.replace('"version": 3', '"version": 99'), "needs a newer Shiftlens"),
        (lambda text: text.replace('"role"', '"part2"'), "'role' is missing"),
        (lambda text: text.replace('"gfk-pls"', '"other"'), "no method 'other'"),
        (lambda text: text.replace('"seed": 3', '"seed": "x"'), "seed must be"),
    ],
)
def test_a_damaged_project_names_its_fault(saved, cli, damage, cause):
    path, _ = saved
    path.write_text(damage(path.read_text("utf-8")))
    assert cause in cli("replay", path, fails=True)


def test_the_version_1_project_opens_whole_and_gives_its_stored_numbers(tmp_path):
    folder = Path(shutil.copytree(FIXTURES, tmp_path / "copy"))
    project = load_project(folder / "project.shiftlens")
    assert (project.view.projection, project.view.rod_dimension, len(project.history)) == ("classes", 3, 8)
    assert project.document.slots[0].excluded == {2, 5}
    for record in project.history:
        resolved = resolve(record.document, {}, silent)
        result = run(resolved.document.experiment(resolved.data))
        assert not resolved.changes
        first = result.rescaled or result.baseline  # version 1 called the rescaled rows "before"
        assert first.scores.accuracy == pytest.approx(record.baseline_accuracy, abs=0.005)
        assert result.predictions.scores.accuracy == pytest.approx(record.accuracy, abs=0.02)
    save_project(project, folder / "again.shiftlens")
    assert load_project(folder / "again.shiftlens") == project


def test_the_version_1_model_still_classifies(cli):
    (applied,) = cli("apply", FIXTURES / "model.npz", FIXTURES / "field.csv")["domains"]
    assert applied["predictions"] == json.loads((FIXTURES / "predictions.json").read_text("utf-8"))


@pytest.mark.parametrize("model", ["classes", "numbers"])
def test_the_version_2_models_still_predict(cli, model):
    folder = FIXTURES.with_name("version-2")
    (applied,) = cli("apply", folder / f"{model}.npz", folder / "field.csv")["domains"]
    stored = json.loads((folder / "predictions.json").read_text("utf-8"))[model]
    assert applied["predictions"] == pytest.approx(stored, abs=1e-5)


@pytest.mark.parametrize("entry", [0, -1])
def test_copy_as_python_reproduces_the_run(entry):
    record = load_project(FIXTURES / "project.shiftlens").history[entry]
    resolved = resolve(record.document, {}, silent)
    expected, names = run(resolved.document.experiment(resolved.data)), {}
    exec(as_python(record.document), names)
    assert names["result"].accuracy == expected.predictions.scores.accuracy
    assert (names["result"].adapted_sources[0] == expected.adapted.sources[0]).all()


@pytest.mark.parametrize("classifier", ["1nn", "logistic", "rbf-svm", "extra-trees"])
def test_a_model_with_any_array_cut_short_or_not_finite_is_called_damaged(files, cli, tmp_path, classifier):
    path, damaged = tmp_path / "model.npz", tmp_path / "damaged.npz"
    cli(
        "run",
        "--source",
        files[0],
        "--target",
        files[1],
        "--method",
        "sa",
        "--pca",
        20,
        "--classifier",
        classifier,
        "--model",
        path,
    )
    arrays = dict(np.load(path))
    alike = {
        name for name, own in arrays.items() if not own.size or re.search(r"\.[1-9]\d*\.quantiles", name)
    }
    for name in set(arrays) - {"header", "classifier.roots"} - alike:
        for change in [
            arrays[name][:-1],
            arrays[name][:1],
            *[arrays[name] * np.nan] * (arrays[name].dtype.kind == "f"),
        ]:
            np.savez(damaged, **{**arrays, name: change})
            with pytest.raises(ShiftlensError, match="damaged"):
                FittedModel.load(damaged)
