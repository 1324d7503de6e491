"""Whatever the user does, in whatever order: no exception, no leaked thread, no stale result."""

import random

import numpy as np
from PyQt6.QtWidgets import QApplication

from shiftlens.gui._runner import State
from shiftlens.solvers._methods.registry import METHODS
from shiftlens.solvers._pipeline.running import run
from shiftlens.solvers._present.samples import COLOURINGS
from shiftlens.solvers._project.storage import load_project


def test_500_random_actions(user, qtbot, files, tmp_path):
    rng, project, compared = random.Random(0), tmp_path / "random.shiftlens", 0

    def answering(keys, *answers):
        user.answers[:] = answers
        user.press(keys)

    def save():
        answering("Ctrl+Shift+S", project)
        assert load_project(project).document == user.session.document

    def close():
        user.quit()
        user.launch(*rng.choice([[], files, [project]]), settle=False)

    def slide():
        for opening in (user.bench.opener, user.bench.projects):  # what they open would replace the slider
            qtbot.waitUntil(lambda worker=opening.worker: not worker.busy)
        sidebar = user.bench.sidebar
        fields = [*sidebar.example.fields.items(), *sidebar.method.fields.items()]
        sliders = [
            f.slider for name, f in fields if hasattr(f, "slider") and f.isVisible() and name != "rows"
        ]
        if sliders:
            user.slide(rng.choice(sliders), rng.random(), rng.random())

    def role():
        if roles := user.bench.sidebar.domains.roles:
            user.choose(rng.choice(roles), rng.choice(["source", "source", "target", "unused"]))

    def exclude():
        if user.runner.scene is not None:
            user.adapt.selection.select(np.arange(len(user.runner.scene.samples)) % 7 == 0)
            user.press("Del")

    actions = {
        lambda: answering("Ctrl+O", rng.sample(files, rng.randint(1, 2))): 3,
        lambda: answering("Ctrl+O", [project], "Discard"): 1,
        lambda: user.menu(
            rng.choice(["Turned clouds", "Subspace shift with outliers", "RDALR paper's toy"])
        ): 3,
        lambda: user.click(user.bench.sidebar.run): 3,
        lambda: user.press("Esc"): 3,
        lambda: user.press("Ctrl+Z"): 3,
        lambda: user.press("Ctrl+Y"): 2,
        lambda: user.press(f"Ctrl+{rng.choice([1, 1, 1, 2, 3, 4, 5])}"): 3,
        lambda: user.press("Ctrl+P"): 1,
        lambda: user.choose(
            user.bench.sidebar.method.choice, rng.choice([*METHODS, *["rdalr", "gfk"] * 5])
        ): 4,
        lambda: user.session.set_view(
            colouring=rng.choice([*COLOURINGS]), projection=rng.choice(["pca", "classes"])
        ): 2,
        lambda: user.settle(): 3,
        slide: 3,
        role: 2,
        exclude: 1,
        save: 1,
        close: 0.5,
    }
    user.launch()
    save()
    for action in rng.choices(list(actions), list(actions.values()), k=500):
        action()
        qtbot.wait(rng.choice([0, 0, 5, 40]))
        QApplication.processEvents()
        assert "Unexpected" not in user.banner()
        current = user.runner.state is State.CURRENT
        assert current == user.adapt.headline.accuracy.text().startswith(("Accuracy", "No "))
        if current:
            shown, experiment = user.runner.scene, user.session.context().experiment
            assert user.runner.scene_document == user.session.document
            np.testing.assert_array_equal(user.before.chart.points, shown.views["before"].points)
            if rng.random() < 0.3:
                np.testing.assert_array_equal(shown.result.after.predicted, run(experiment).after.predicted)
                compared += 1
    assert compared > 20
