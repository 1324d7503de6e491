import json
import runpy
import subprocess
import sysconfig
from functools import cache
from importlib import metadata
from pathlib import Path

import pytest

from shiftlens.solvers import run_experiment
from shiftlens.solvers._core import ShiftlensError
from shiftlens.solvers._examples import load_example
from shiftlens.solvers._export import as_python
from shiftlens.solvers._methods import load_plugin, method_entry, plugins
from shiftlens.solvers._methods.registry import METHODS
from shiftlens.solvers._pipeline import Experiment, Settings
from shiftlens.solvers._project import load_project, save_project
from shiftlens.solvers._reading import load_domains
from shiftlens.solvers._views import watch


def test_the_manuals_plugin_runs_from_a_flag_as_it_does_in_python(plugin, files, cli):
    ran = cli("run", "--plugin", plugin, "--set", "steps=3", "--source", files[0], "--target", files[1])
    updates, (source,), (target,) = [], *map(load_domains, files)
    direct = run_experiment(source, target, runpy.run_path(plugin)["Pull"](steps=3), progress=updates.append)
    assert (ran["method"], ran["accuracy"]) == ("pull", direct.accuracy)
    objectives = [update.detail.objective for update in updates if update.stage == "Iterating"]
    assert objectives == sorted(objectives, reverse=True) and len(objectives) == 3


def test_a_plugin_gets_curves_and_a_timeline(plugin):
    load_plugin(plugin)
    source, target = load_example("subspace-shift", rows=60)
    scene = watch(Experiment((source,), target, Settings("pull", {"steps": 4})))
    assert scene.pages[0].charts[0].series[0].x.tolist() == [1, 2, 3, 4]
    assert len(scene.frames) == 4


def test_a_plugin_reaches_the_benchmarks_processes_and_an_edit_makes_its_trials_stale(plugin, files, cli):
    words = ("bench", "--protocol", "full", "--plugin", plugin, "--method", "pull", *files)
    here, there = cli(*words, "--jobs", 1), cli(*words, "--jobs", 2, "--fresh")
    assert [row["accuracy"] for row in there["rows"]] == [row["accuracy"] for row in here["rows"]]
    assert cli(*words, "--jobs", 1)["reused"] == 2
    plugin.write_text(plugin.read_text("utf-8").replace("min(20", "min(5"))
    assert cli(*words, "--jobs", 1)["reused"] == 0


def test_a_project_names_its_plugin_and_never_runs_it(plugin, files, cli, tmp_path):
    project = tmp_path / "p.shiftlens"
    first = cli("run", "--plugin", plugin, "--source", files[0], "--target", files[1], "--save", project)
    exec(as_python(load_project(project).document), names := {})
    assert names["result"].accuracy == first["accuracy"]
    del METHODS["pull"]
    assert "the method pull from pull.py" in cli("replay", project, fails=True)
    assert "pull" not in METHODS
    save_project(load_project(project), project)
    assert json.loads(project.read_text("utf-8"))["plugins"] == {"pull": "pull.py"}
    assert cli("replay", project, "--without-plugin")["accuracy"] == first["rescaled_accuracy"]
    assert cli("replay", project, "--plugin", plugin)["accuracy"] == first["accuracy"]


def test_a_model_of_a_plugin_needs_no_plugin_unless_its_map_is_code(plugin, files, cli, tmp_path):
    model = tmp_path / "m.npz"
    words = ("run", "--plugin", plugin, "--source", files[0], "--target", files[1], "--model", model)
    ran = cli(*words)
    command = [Path(sysconfig.get_path("scripts"), "shiftlens-cli"), "apply", model, files[1], "--json"]
    assert json.loads(subprocess.check_output(command))["domains"][0]["accuracy"] == ran["accuracy"]
    plugin.write_text(plugin.read_text("utf-8").replace("Affine(),", "np.tanh,"))
    assert "cannot be saved as a model" in cli(*words, fails=True)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("import numpy as np", "import no_such_module", "pull.py, line 1: ModuleNotFoundError"),
        ("(Method)", "", "defines no subclass of Method"),
        ("class Pull", "class Gfk", "belongs to a built-in method"),
        ("rate=0.1", "rate=-1", "rate must be a number above 0"),
        ("adapted_sources=rows", "adapted_sources=[rows[0][1:]]", "shapes"),
        ("adapted_sources=rows", "adapted_sources=[rows[0] * np.nan]", "not all finite"),
        ("adapted_sources=rows", "source_weights=[-np.ones(60)]", "none negative"),
        ("return Fit.shared", "Fit.shared", "must return a Fit"),
    ],
)
def test_a_plugins_mistake_is_named(plugin, files, cli, old, new, said):
    plugin.write_text(plugin.read_text("utf-8").replace(old, new))
    assert said in cli("run", "--plugin", plugin, "--source", files[0], "--target", files[1], fails=True)


def test_entry_points_are_methods_and_a_broken_one_harms_no_other(plugin, monkeypatch):
    points = [
        metadata.EntryPoint(name, value, plugins.ENTRY_POINTS)
        for name, value in (("lost", "gone:X"), ("drag", "pull:Pull"))
    ]
    monkeypatch.syspath_prepend(plugin.parent)
    monkeypatch.setattr(plugins.metadata, "entry_points", lambda group: points)
    monkeypatch.setattr(plugins, "_installed", cache(plugins._installed.__wrapped__))
    assert method_entry("drag").title == "Pull to the target"
    with pytest.raises(ShiftlensError, match="No module named 'gone'"):
        method_entry("lost")
