"""Whatever the user does, in whatever order: no exception, no leaked thread, no stale result."""

import random
from dataclasses import replace

import numpy as np
from PyQt6.QtWidgets import QApplication

from shiftlens.gui._runner import State
from shiftlens.gui._tabs.adapt.headline import standing
from shiftlens.gui._tours.tours import TourDialog
from shiftlens.solvers._methods.registry import METHODS
from shiftlens.solvers._pipeline import run
from shiftlens.solvers._project import COLOURINGS, load_project


def test_500_random_actions(user, qtbot, files, tmp_path):
    rng, project, compared = random.Random(0), tmp_path / "random.shiftlens", 0

    def answering(keys, *answers):
        user.answers[:] = answers
        user.press(keys)

    def save():
        answering("Ctrl+Shift+S", project, "Replace it")
        user.answers.clear()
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

    def view():
        bar, headline = user.adapt.view_bar, user.adapt.headline
        for control in rng.sample(
            [bar.trails, bar.contours, bar.regions, headline.put_right, headline.put_wrong], 2
        ):
            if control.isVisible() and control.isEnabled():
                user.click(control)
        combo = rng.choice([bar.projection, bar.projection, user.adapt.scrubber.speed])
        if combo.isVisible() and combo.isEnabled():
            user.choose(
                combo, rng.choice([key for key in map(combo.itemData, range(combo.count())) if key != "tsne"])
            )

    def open_row():
        features = user.bench.changes.features
        if features.isVisible():
            user.click(features.viewport())
        elif user.after.isVisible() and user.after.chart is not None:
            user.click_plot(user.after, user.after.chart.points[-1])

    def rename():
        document = user.session.document
        if document.slots:
            user.session.edit(
                replace(document.with_slot(0, alias=rng.choice(["", "<b>&"])), class_aliases=(("A", "$a"),))
            )

    def press_any(*controls):
        if usable := [control for control in controls if control.isVisible() and control.isEnabled()]:
            user.click(rng.choice(usable))

    def pause():
        user.press(rng.choice(["F10", "F11"]))
        qtbot.wait(rng.choice([0, 150]))
        paused.append(user.runner.is_paused)

    def close_paused():
        user.menu("Turned clouds")
        user.settle()
        user.press("F11")
        qtbot.waitUntil(lambda: user.runner.is_iterating, timeout=30_000)
        assert user.runner.is_paused
        close()

    def scrub():
        if (slider := user.adapt.scrubber.slider).isVisible() and slider.isEnabled():
            user.slide(slider, rng.random())
        press_any(user.adapt.headline.keep, user.adapt.headline.finish, user.adapt.explain)

    def compare():
        details = user.adapt.details
        if details.isVisible():
            user.tab(details, details.tabText(rng.choice([0, 0, rng.randrange(details.count())])))
        page = details.convergence
        press_any(page.pin, page.pin, page.unpin, page.printed)

    def sweep():
        page = user.adapt.details.sweep
        if page.sweep is not None and page.sweep.runs and page.points.isVisible():
            user.choose(page.points, str(rng.randrange(len(page.sweep.runs))))
        else:
            press_any(*user.bench.sidebar.method.sweeps.values())
            qtbot.wait(200)

    def tour():
        user.menu(f"Tour of {rng.choice(['RDALR', 'GFK'])}")
        dialog = user.window.findChild(TourDialog)
        for _ in range(rng.randrange(4)):
            qtbot.wait(rng.choice([0, 100]))
            press_any(dialog.next, dialog.next, dialog.back, dialog.scrubber.by_update)
        rng.choice([dialog.close, dialog.adopt.click])()

    paused = []
    of_classes = [key for key, entry in METHODS.items() if not entry.build().needs_numbers()]
    actions = {
        lambda: answering("Ctrl+O", rng.sample(files, rng.randint(1, 2))): 3,
        lambda: answering("Ctrl+O", [project], "Discard"): 1,
        lambda: user.menu(
            rng.choice(
                [
                    "Turned clouds",
                    "Tilted planes (GFK in 3-D)",
                    "Subspace shift with outliers",
                    "RDALR paper's toy",
                ]
            )
        ): 3,
        lambda: press_any(user.bench.sidebar.run): 3,
        lambda: user.press("Esc"): 3,
        lambda: user.press("Ctrl+Z"): 3,
        lambda: user.press("Ctrl+Y"): 2,
        lambda: user.press(f"Ctrl+{rng.choice([4, 4, 4, 4, 4, 1, 1, 2, 3, 5, 6])}"): 3,
        lambda: user.press("Ctrl+P"): 1,
        lambda: user.choose(
            user.bench.sidebar.method.choice, rng.choice([*of_classes, *["rdalr", "gfk"] * 5])
        ): 4,
        lambda: user.session.set_view(
            colouring=rng.choice([*COLOURINGS]), feature=rng.choice(["f3", "x", ""])
        ): 2,
        view: 5,
        open_row: 3,
        rename: 1,
        lambda: user.settle(): 3,
        slide: 3,
        role: 2,
        exclude: 1,
        save: 1,
        close: 0.5,
        pause: 4,
        close_paused: 0.4,
        scrub: 3,
        compare: 2,
        sweep: 1,
        tour: 0.5,
    }
    user.launch()
    save()
    solved = fresh = None
    for action in (drawn := rng.choices(list(actions), list(actions.values()), k=500)):
        action()
        qtbot.wait(rng.choice([0, 0, 5, 40]))
        QApplication.processEvents()
        assert "Unexpected" not in user.banner()
        current = user.runner.state is State.CURRENT
        assert current == standing(user.runner).startswith(("Accuracy", "Predictions", "The sources"))
        if current:
            shown, experiment = user.runner.scene, user.session.context().experiment
            assert user.runner.scene_document == user.session.document
            if shown.view.space is None:
                np.testing.assert_array_equal(user.before.chart.points, shown.view.plots["before"].points)
            if user.session.document is not solved:
                solved, fresh = user.session.document, run(experiment)
            if shown.result.fit.summary == "stopped early":
                continue
            np.testing.assert_array_equal(shown.result.predictions.values, fresh.predictions.values)
            compared += 1
    assert compared > 20
    assert sum(paused) > 3
    assert close_paused in drawn
