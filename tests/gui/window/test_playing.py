import threading

import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest

from shiftlens.gui import _session
from shiftlens.gui._tabs.adapt.tools import Tool
from shiftlens.solvers import load_example


def source_rows(user):
    return user.scene.result.experiment.sources[0].X


def test_dragging_a_cloud_moves_it_in_one_undo_step(user):
    before = source_rows(user.launch())
    user.drag_plot(user.before, before[0], before[0] + [-2, -1])
    np.testing.assert_allclose(source_rows(user) - before, np.tile([-2, -1], (400, 1)), atol=0.15)
    np.testing.assert_array_equal(user.before.chart.points[:400], source_rows(user))
    assert len(user.session.history) == 2
    user.press("Ctrl+Z")
    np.testing.assert_array_equal(source_rows(user), before)


def test_the_turn_tool_turns_a_cloud_about_the_origin(user):
    before = source_rows(user.launch())
    user.press("T")
    user.drag_plot(user.before, before[0], [-before[0, 1], before[0, 0]])
    np.testing.assert_allclose(source_rows(user), np.column_stack([-before[:, 1], before[:, 0]]), atol=0.2)


def test_a_click_adds_an_outlier_that_the_solver_finds(user):
    user.launch().click(user.adapt.tools.buttons[Tool.PAINT])
    user.choose(user.adapt.tools.brush.domain, "0")
    user.click_plot(user.before, (-4, 4))
    np.testing.assert_allclose(source_rows(user)[400], [-4, 4], atol=0.1)
    assert user.scene.samples.is_outlier[400]


def test_dragging_the_background_pans_both_plots_and_edits_nothing(user):
    document, (left, _) = user.launch().session.document, user.before.box.viewRange()[0]
    user.drag_plot(user.before, (-4, 0), (-2, 0))
    assert user.before.box.viewRange()[0][0] == pytest.approx(left - 2, abs=0.2)
    assert user.after.box.viewRange()[0] == pytest.approx(user.before.box.viewRange()[0], abs=0.1)
    assert user.session.document == document


@pytest.mark.parametrize("knob", ["shift", "noise"])
def test_the_newest_position_of_an_examples_slider_wins(user, knob):
    field = user.launch().bench.sidebar.example.fields[knob]
    user.slide(field.slider, 0.5, 0.4, 0.3, 0.2, 0.15)
    value = float(field.text.text())
    np.testing.assert_array_equal(source_rows(user), load_example("rdalr-toy", **{knob: value})[0].X)
    user.press("Ctrl+Z")
    assert float(field.text.text()) != value
    assert not user.session.can_undo
    user.press("Ctrl+Shift+Z")
    assert float(field.text.text()) == value


def test_the_curves_catch_up_with_a_slider_that_is_still_held(user, qtbot):
    slider = user.launch().bench.sidebar.example.fields["shift"].slider
    page, runner = user.adapt.details.convergence, user.bench.runner
    page._pace.setInterval(60_000)
    slider.setSliderDown(True)
    for step in (30, 60):
        slider.setValue(step)
        qtbot.waitUntil(lambda: runner.finished_scene is not None)

    def is_current():
        objective = [step.objective for step in runner.finished_scene.history]
        return page.charts.views[-1].chart.series[0].y.tolist() == objective

    assert not is_current()
    page._pace.start(0)
    qtbot.waitUntil(is_current)


def test_a_drag_that_outruns_a_slow_run_waits_for_its_data(user, qtbot, held, monkeypatch):
    field, made = user.launch().bench.sidebar.example.fields["shift"], threading.Event()
    user.bench.runner._quick = True
    held.set()
    field.slider.setSliderDown(True)
    field.slider.setValue(30)
    qtbot.waitUntil(lambda: user.bench.runner.worker.busy)
    resolve = _session.resolve
    monkeypatch.setattr(_session, "resolve", lambda *given: made.wait(20) and resolve(*given))
    field.slider.setValue(40)
    qtbot.waitUntil(lambda: user.bench.runner.scene.result is None)
    held.clear()
    made.set()
    field.slider.setSliderDown(False)
    qtbot.waitUntil(lambda: user.bench.runner.finished_scene is not None)
    expected = load_example("rdalr-toy", shift=float(field.text.text()))[0].X
    np.testing.assert_array_equal(source_rows(user), expected)


@pytest.mark.parametrize("name", ["alpha", "beta"])
def test_a_parameters_slider_reruns_the_solver(user, name):
    field = user.launch().bench.sidebar.method.fields[name]
    user.slide(field.slider, 0.5, 0.6)
    assert user.scene.result.fit.chosen[name] == float(field.text.text())
    assert not field.automatic.isChecked()


def test_decision_regions_can_be_switched_off(user):
    user.launch()
    assert [len(view.chart.shapes) for view in (user.before, user.after)] == [2, 2]
    user.click(user.adapt.view_bar.regions)
    assert user.before.chart.shapes == user.after.chart.shapes == ()


def test_the_timeline_and_the_cursor_on_the_curves_move_together(user, qtbot, files):
    scene, scrubber = user.launch(*files, method="rdalr", view="pca").scene, user.adapt.scrubber
    curve, frame = user.adapt.details.convergence.charts.views[0], user.after.box.viewRange()
    user.slide(scrubber.slider, 0.6, 0.3)
    shown = scrubber.iteration
    assert 0 < shown == curve.cursor_line.value() < len(scene.frames)
    np.testing.assert_array_equal(user.after.chart.points[:80], scene.frames[shown - 1].source_points[:, :2])
    height = np.mean(curve.plot.vb.viewRange()[1])
    user.drag_plot(curve, (shown, height), (shown + 5, height))
    assert scrubber.iteration == shown + 5
    assert user.after.box.viewRange() == frame
    user.press("Ctrl+P")
    qtbot.waitUntil(lambda: scrubber.iteration == len(scene.frames), timeout=20_000)


def test_the_slider_moves_along_the_geodesic(user, files):
    user.launch(*files, method="rdalr").choose(user.bench.sidebar.method.choice, "gfk")
    scene, slider = user.scene, user.adapt.scrubber.slider
    QTest.keyClick(slider, Qt.Key.Key_Home)
    start = user.after.chart.points
    QTest.keyClick(slider, Qt.Key.Key_PageUp)
    assert "10% of the way" in user.after.title.text()
    np.testing.assert_array_equal(user.after.chart.points, scene.view.along_flow(0.1).points)
    assert not np.allclose(start, user.after.chart.points)


def test_the_marker_on_the_sdm_curve_and_the_slider_set_d(user, files):
    user.launch(*files, method="rdalr").choose(user.bench.sidebar.method.choice, "gfk")
    automatic = user.scene.result.fit.chosen["n_components"]
    sdm = user.tab(user.adapt.details, "Dimension (SDM)").views[0]
    assert sdm.marker.value() == automatic
    user.drag_plot(sdm, (automatic, 0.6), (20, 0.6))
    assert user.scene.result.fit.chosen["n_components"] == 20 == sdm.marker.value()
    QTest.keyClick(user.bench.sidebar.method.fields["n_components"].slider, Qt.Key.Key_Left)
    user.settle()
    assert len(user.tab(user.adapt.details, "Flow").views[0].chart.series[0].y) == 19
