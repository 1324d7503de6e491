import itertools
import os
import subprocess
import sys

import numpy as np
import pandas as pd
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QAbstractButton, QApplication, QTabBar, QTabWidget, QWidget

from shiftlens.gui._plots.markers import Markers
from shiftlens.gui._tabs.adapt.tools import Tool
from shiftlens.solvers import compare_methods, load_example
from shiftlens.solvers._project import load_project

PLUGIN = """
from shiftlens.solvers import Method

class Broken(Method):
    def adapt(self, problem, progress):
        raise KeyError("oops")
"""


def studio(user):
    user.launch().menu("Studio: draw your own shift")
    user.settle()
    return user.bench.sidebar.example


def domains(user):
    return user.scene.result.experiment.domains


def test_a_drawn_shift_defeats_rdalr_and_the_grid_shows_who_survives(user):
    panel, grid = studio(user), user.adapt.grid
    user.click(panel.shapes["blobs"])
    user.type(panel.fields["translation"].text, "0")
    start = domains(user)[1].X[domains(user)[1].X[:, 1].argmin()]
    user.drag_plot(user.before, start, start - (2, 0))
    assert abs(float(panel.fields["translation"].text.text()) - 2) < 0.1
    rows = compare_methods(*domains(user)).rows
    shown = [tile.entry for tile in grid.tiles]
    assert [(e.method, e.scores["accuracy"]) for e in shown] == [(r["method"], r["accuracy"]) for r in rows]
    assert user.scene.result.predictions.scores.accuracy < 0.7 < 0.95 < shown[0].scores["accuracy"]

    user.click(grid.tiles[0])
    assert user.scene.result.experiment.settings.method == shown[0].method
    assert (user.after.isVisible(), grid.isVisible()) == (True, False)
    user.press("Ctrl+G")
    grid.menu.aboutToShow.emit()
    next(action for action in grid.menu.actions() if action.text() == "Recentring").trigger()
    user.settle()
    assert "recentre" in [entry.method for entry in grid.finished_entries()]


def test_the_grid_follows_a_slider_that_is_still_held(user):
    slider, grid = studio(user).fields["imbalance"].slider, user.adapt.grid
    slider.setSliderDown(True)
    steps = itertools.cycle(range(100, 200))

    def is_followed():
        slider.setValue(next(steps))
        return all(len(tile.entry.chart.points) < 600 for tile in grid.tiles)

    user.qtbot.waitUntil(is_followed, timeout=60_000)
    slider.setSliderDown(False)
    rows = len(user.scene.samples)
    user.press("Ctrl+G")
    assert (user.after.isVisible(), len(user.after.chart.points)) == (True, rows)


def test_a_shape_on_the_first_screen_opens_the_studio_with_a_hollow_target(user):
    user.click(user.launch().bench.sidebar.example.shapes["rings"])
    user.qtbot.waitUntil(lambda: user.session.document.example.name == "studio")
    assert user.session.document.example.value("shape") == "rings"
    user.settle()
    (spots,) = [item for item in user.before.box.allChildren() if isinstance(item, Markers)]
    hollow = [(spot.pos().x(), spot.pos().y()) for spot in spots.points() if not spot.brush().color().alpha()]
    np.testing.assert_allclose(np.sort(hollow, 0), np.sort(domains(user)[1].X, 0), atol=1e-5)


def test_painting_and_erasing_are_undone_saved_and_exported(user, tmp_path):
    panel, tools = studio(user), user.adapt.tools
    user.press("Ctrl+G")
    user.click(panel.add_source)
    user.settle()
    user.press("P")
    user.choose(tools.brush.label, "C")
    user.drag_plot(user.before, (-1, 0.9), (1, 0.9))
    target = domains(user)[2]
    assert set(target.y[300:]) == {"C"}
    assert np.abs(target.X[300:, 1] - 0.9).max() < 0.5
    user.click(tools.buttons[Tool.ERASE])
    user.choose(tools.brush.domain, "0")
    user.click_plot(user.before, domains(user)[0].X[0])
    assert [len(domain.X) < 300 for domain in domains(user)] == [True, False, False]

    user.answers += [tmp_path / "toy.shiftlens", tmp_path / "toy.csv"]
    user.press("Ctrl+S")
    assert load_project(tmp_path / "toy.shiftlens").document == user.session.document
    user.export("example")
    user.qtbot.waitUntil((tmp_path / "toy.csv").exists)
    np.testing.assert_allclose(
        pd.read_csv(tmp_path / "toy.csv")[["x", "y"]], np.vstack([d.X for d in domains(user)])
    )
    for sizes in ([300, 300, len(target.X)], [300, 300, 300], [300, 300]):
        user.press("Ctrl+Z")
        assert [len(domain.X) for domain in domains(user)] == sizes


def test_the_first_screen_shows_classes_and_is_worked_by_keys(user):
    plot, inspector = user.launch().before, user.bench.inspector
    legend = [key.name for key in plot.chart.legend()]
    assert legend == ["source 1", "source 2", "target", "A", "B", "predicted A", "predicted B"]
    assert (plot.accessibleName(), inspector.isVisible()) == ("Plot: Before", False)
    user.press("M")
    plot.setFocus()
    QTest.keyClick(plot, Qt.Key.Key_PageDown)
    first = domains(user)[0].X[0]
    for _ in range(2):
        QTest.keyPress(plot, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyRelease(plot, Qt.Key.Key_Shift)
    np.testing.assert_allclose(domains(user)[0].X[0] - first, [16 * plot.box.viewPixelSize()[0], 0], atol=0.1)
    QTest.keyClick(plot, Qt.Key.Key_Return)
    assert (user.adapt.selection.count, inspector.isVisible()) == (1, True)
    user.press("Backspace")
    assert len(user.scene.samples) == 1199
    assert "RDALR" in user.adapt.headline.guide.text()
    user.click(user.bench.sidebar.method.shortcuts["gfk"])
    user.settle()
    assert "RDALR" not in user.adapt.headline.guide.text()


def test_real_data_fills_the_grid_and_a_plugin_that_fails_costs_one_tile(user, files, tmp_path, monkeypatch):
    from shiftlens.solvers._methods import registry

    monkeypatch.setitem(registry.METHODS, "broken", None)  # so that it is taken out again
    del registry.METHODS["broken"]
    (tmp_path / "broken.py").write_text(PLUGIN)
    user.launch(*files, method="gfk").bench.projects.plugins.load(tmp_path / "broken.py")
    user.bench.workspace.choose_method("gfk")
    user.press("Ctrl+G")
    user.settle()
    *good, broken = user.adapt.grid.finished_entries()
    assert (len(good), "oops" in broken.problem) == (9, True)
    assert all(len(entry.chart.marks) == 4 for entry in good)  # the class map's corners
    user.press("Ctrl+E")
    dialog = QApplication.activeModalWidget()
    dialog.list.setCurrentRow(list(dialog.exports).index("grid-table"))
    user.qtbot.waitUntil(lambda: dialog.previews.currentWidget() is dialog.table, timeout=30_000)
    assert dialog.table.item(0, 0).text() == good[0].method
    dialog.reject()


def test_a_small_screen_holds_every_tab_and_banners_keep_their_place(user):
    banner = user.launch().bench.banner
    for topic, text in (("a", "one"), ("b", "one"), ("c", "two"), ("d", "three"), ("recovery", "four")):
        banner.tell(topic, text)
    assert [message.isVisible() for message in banner.messages.values()] == [False, False, True, True]
    user.menu("Turned clouds")
    user.settle()
    assert user.banner() == "four"
    banner.withdraw("recovery")
    user.window.resize(960, 500)
    for index in range(user.bench.tabs.count()):
        user.bench.tabs.setCurrentIndex(index)
        user.settle()
        assert (user.window.width(), user.window.height()) == (960, 500)
        assert not user.bench.scroller.horizontalScrollBar().isVisible(), user.bench.tabs.tabText(index)
    user.bench.tabs.setCurrentWidget(user.adapt)
    user.settle()
    assert user.before.box.height() > 100
    assert not user.bench.scroller.verticalScrollBar().isVisible()
    user.click(user.adapt.charts_switch)
    user.settle()
    assert not user.before.isVisible()
    assert user.adapt.details.convergence.charts.views[0].plot.vb.height() > 70
    user.adapt.selection.open(0)
    assert (user.bench.sidebar.isVisible(), user.bench.inspector.isVisible()) == (False, True)
    user.click(user.bench.inspector.clear)
    assert user.bench.sidebar.isVisible()
    user.window.resize(1280, 720)
    user.settle()
    assert [part.isVisible() for part in (user.before, user.adapt.details, user.adapt.charts_switch)] == [
        True,
        True,
        False,
    ]


def test_what_is_true_of_two_files_is_said_once(user, tmp_path):
    for domain in load_example("studio", rows=30):
        table = pd.DataFrame(domain.X, columns=["x", "y"]).assign(sort=domain.y)
        table.to_csv(tmp_path / f"{domain.name}.csv", index=False)
    user.launch(tmp_path / "source.csv", tmp_path / "target.csv", method="gfk")
    assert user.banner().count("(sort)") == 1
    assert "each of source.csv and target.csv" in user.banner()


def test_all_that_the_keyboard_reaches_has_a_name(user):
    tabs, nameless = user.launch().bench.tabs, set()
    user.adapt.selection.open(0)
    for title in map(tabs.tabText, range(tabs.count())):
        tab = user.tab(tabs, title)
        pages = tab.findChild(QTabWidget)
        for page in range(pages.count() if pages else 1):
            if pages:
                pages.setCurrentIndex(page)
            user.settle()
            for widget in user.window.findChildren(QWidget):
                is_reached = (
                    widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value and not widget.focusProxy()
                )
                has_text = isinstance(widget, QTabBar) or (
                    isinstance(widget, QAbstractButton) and widget.text()
                )
                if widget.isVisible() and is_reached and not (has_text or widget.accessibleName()):
                    nameless.add((title, type(widget).__name__, type(widget.parent()).__name__))
    assert nameless == set()


def test_label_keys_work_after_an_export_and_backspace_undoes(user):
    user.launch().menu("Digits: blurred, thickened, noisy")
    user.settle()
    user.adapt.selection.open(0)
    pages = user.tab(user.bench.tabs, "Predict").pages
    user.settle()
    pages.turn_to(pages.labelling)
    user.settle()
    assert pages.labelling.queue.media.tile.is_picture
    user.bench.sidebar.run.setFocus()  # as any button that was clicked has it
    user.press("3")
    assert [label.label for label in user.session.document.labels] == [3]
    user.settle()
    user.adapt.selection.open(0)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Backspace)
    assert user.session.document.labels == ()
    assert not any(slot.excluded for slot in user.session.document.slots)


def test_the_first_result_waits_for_no_heavy_library(tmp_path):
    script = """
import os, sys
from shiftlens.gui import _app, _window
fill = _window.MainWindow._fill
def watched(window, *details):
    fill(window, *details)
    window.bench.session.history_changed.connect(lambda: (print(*sys.modules, flush=True), os._exit(0)))
_window.MainWindow._fill = watched
_app.main([])
"""
    environment = {**os.environ, "SHIFTLENS_HOME": str(tmp_path)}
    started = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    loaded = set(started.stdout.split())
    assert "pyqtgraph" in loaded, started.stderr
    assert not loaded & {"sklearn", "pandas", "matplotlib", "joblib", "shiftlens.solvers._reading.loading"}
    assert not loaded & {"scipy.linalg", "scipy.ndimage", "scipy.special", "scipy.stats"}


def test_keys_pressed_faster_than_the_runs_each_check_another_row(user):
    pages = user.tab(user.launch().bench.tabs, "Predict").pages
    pages.turn_to(pages.auditing)
    user.settle()
    QTest.keyClicks(pages.auditing.queue, "ababa")
    assert [label.label for label in user.session.document.labels] == list("ABABA")


def test_the_plots_hold_still_under_the_hand(user):
    slider = studio(user).fields["unseen"].slider
    handle, heights = QPoint(6, slider.height() // 2), {user.adapt.headline.height()}
    QTest.mousePress(
        user.window.windowHandle(), Qt.MouseButton.LeftButton, pos=slider.mapTo(user.window, handle)
    )
    slider.setValue(200)
    user.settle()
    heights.add(user.adapt.headline.height())
    QTest.mouseRelease(user.window.windowHandle(), Qt.MouseButton.LeftButton)
    assert len(heights) == 1
    user.qtbot.waitUntil(lambda: user.adapt.headline.height() > max(heights))  # it names the unseen class
