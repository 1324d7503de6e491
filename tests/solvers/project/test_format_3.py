"""What format 3 saved opens whole, and predicts as it did."""

import json
from pathlib import Path

import pytest

from shiftlens.solvers._core import silent
from shiftlens.solvers._project import Watched, load_project, resolve

FOLDER = Path(__file__).parents[2] / "fixtures" / "version-3"
STORED = json.loads((FOLDER / "predictions.json").read_text("utf-8"))


@pytest.mark.parametrize("model", ["sites", "corrected", "numbers"])
def test_its_models_still_predict(cli, model):
    applied = cli("apply", FOLDER / f"{model}.npz", FOLDER / "new.csv")["domains"]
    assert [own["predictions"] for own in applied] == [pytest.approx(own, abs=1e-5) for own in STORED[model]]


def test_its_project_keeps_labels_exclusions_the_mix_and_the_recommendation(cli):
    project = load_project(FOLDER / "towns.shiftlens")
    resolved = resolve(project.document, {}, silent)
    experiment = resolved.document.experiment(resolved.data)
    assert (sorted(experiment.labels), len(resolved.document.checks(resolved.data))) == ([1, 7, 20], 12)
    assert (experiment.excluded[0], experiment.settings.shares) == ({2, 3}, {"rain": 0.45})
    assert project.recommendation.answering(resolved.document).compared
    assert Watched.of(project.kept).settings.reference_until == "2030-07-01"
    assert cli("replay", FOLDER / "towns.shiftlens")["predictions"] == STORED["towns"]


def test_its_painted_toy_keeps_its_iteration_and_its_pinned_run(cli):
    project, replayed = load_project(FOLDER / "toy.shiftlens"), cli("replay", FOLDER / "toy.shiftlens")
    assert replayed["accuracy"] == pytest.approx(STORED["toy"])
    assert replayed["settings"]["stop_after"] == len(project.kept["pinned"][0]["lines"]["objective"][0]) == 5
