"""Pausing, stepping, pinning, sweeping and the tours."""

from dataclasses import replace

import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest

from shiftlens.gui._runner import State
from shiftlens.gui._tours.steps import TOURS
from shiftlens.gui._tours.tours import TourDialog
from shiftlens.solvers import Method
from shiftlens.solvers._pipeline import run
from shiftlens.solvers._project import Role, load_project

PLUGIN = """
from shiftlens.solvers import Affine, Fit, Iteration, Method

class Halve(Method):
    "Halve the gap between the means."

    def adapt(self, problem, progress):
        rows = problem.sources
        for number in range(1, 6):
            rows = [S + (problem.target.mean(0) - S.mean(0)) / 2 for S in rows]
            progress(Iteration(number, 0.5**number, sources=rows))
        return Fit.shared(problem, Affine(), adapted_sources=rows)
"""


def step(user, key, title):
    user.press(key)
    user.qtbot.waitUntil(lambda: user.adapt.headline.sentences.text().startswith(f"Paused. {title}."))


def scored(user):
    user.qtbot.wait(20)
    user.qtbot.waitUntil(lambda: not user.bench.workspace.moments.is_scoring, timeout=30_000)
    user.qtbot.waitUntil(lambda: not user.adapt._curves.isActive())


def figure_at(user, iteration):
    experiment = user.session.context().experiment.with_settings(stop_after=iteration)
    return f"→ {run(experiment).predictions.scores.accuracy:.1%}"


@pytest.fixture
def fits(monkeypatch):
    """The methods that have been fitted."""
    fitted, fit = [], Method._fit_record
    monkeypatch.setattr(Method, "_fit_record", lambda self, *given: fitted.append(self) or fit(self, *given))
    return fitted


def test_stepping_lights_each_update_and_resuming_gives_the_same_result(user):
    whole = user.launch().scene.result
    for update in "FWZEJ":
        step(user, "F11", f"Iteration 1, after updating {update}")
        assert user.adapt.workings.lit == update
        assert user.adapt.workings.equation.terms.shape == (3, 2, 48)
    step(user, "F10", "Iteration 1")
    step(user, "F10", "Iteration 2")
    assert user.adapt.headline.accuracy.text().endswith(figure_at(user, 2))
    assert float(user.bench.sidebar.method.fields["alpha"].text.placeholderText()) > 0
    user.qtbot.waitUntil(lambda: user.adapt.workings.goal.is_set, timeout=30_000)
    user.press("Ctrl+P")
    np.testing.assert_array_equal(user.scene.result.adapted.sources[0], whole.adapted.sources[0])


def test_z_is_of_the_moment_when_its_tab_is_opened_later(user):
    user.launch().adapt.scrubber.go_to_iteration(3)
    scored(user)
    early = user.tab(user.adapt.details, "Rebuilt from (Z)").views[0].chart.values
    user.click(user.adapt.headline.keep)
    kept = next(page for page in user.scene.pages if page.name == "Rebuilt from (Z)")
    np.testing.assert_array_equal(early, kept.charts[0].values)


def test_scrubbing_moves_the_headline_and_z_and_the_kept_iteration_is_saved(user, tmp_path):
    user.launch().session.set_view(colouring="outlier")
    z = user.tab(user.adapt.details, "Rebuilt from (Z)").views[0]
    last, colours = z.chart.values, user.after.chart.colours
    user.adapt.scrubber.go_to_iteration(3)
    scored(user)
    assert user.adapt.headline.accuracy.text().endswith(figure := figure_at(user, 3))
    assert not np.allclose(z.chart.values, last)
    assert not np.allclose(user.after.chart.colours, colours, equal_nan=True)
    user.click(user.adapt.headline.keep)
    assert user.scene.result.fit.summary == "kept at iteration 3"
    assert user.adapt.headline.accuracy.text().endswith(figure)
    assert "flatters" in user.adapt.headline.notes.text()
    user.answers.append(tmp_path / "kept.shiftlens")
    user.press("Ctrl+S")
    assert load_project(tmp_path / "kept.shiftlens").document.settings.stop_after == 3
    user.click(user.adapt.headline.finish)
    assert user.scene.result.fit.summary.startswith("converged")


def test_stop_leaves_the_iterations_so_far_and_closing_ends_a_paused_solver(user):
    user.launch()
    for number in (1, 2, 3):
        step(user, "F10", f"Iteration {number}")
    user.press("Esc")
    user.settle()
    QTest.keyClick(user.adapt.scrubber.slider, Qt.Key.Key_Left)
    scored(user)
    assert user.adapt.headline.sentences.text().startswith("Stopped. Iteration 2.")
    assert user.adapt.headline.accuracy.text().endswith(figure_at(user, 2))
    step(user, "F11", "Iteration 3, after updating F")
    worker = user.runner.worker
    user.answers.append("Discard")
    user.press("Ctrl+Q")
    assert not worker.busy


def test_a_plug_in_is_stepped_and_kept_by_the_iteration(user, tmp_path):
    (tmp_path / "halve.py").write_text(PLUGIN)
    user.launch().answers.append(tmp_path / "halve.py")
    user.menu("Load a method…")
    user.qtbot.waitUntil(lambda: user.session.document.settings.method == "halve")
    user.settle()
    assert not user.adapt.scrubber.by_update.isVisible()
    for number in (1, 2):
        step(user, "F10", f"Iteration {number}")
    user.click(user.adapt.headline.keep)
    result = user.scene.result
    before, after = (
        own.target.mean(0) - own.sources[0].mean(0) for own in (result.prepared.problem, result.adapted)
    )
    np.testing.assert_allclose(after, before / 4)


def test_five_pinned_runs_and_the_printed_algorithm_share_the_curves(user):
    page = user.launch().adapt.details.convergence
    for rho in (1.4, 1.6, 1.8, 2, 1.5):
        user.click(page.pin)
        user.settle()
        user.bench.sidebar.method.set_parameter("rho", rho)
        user.settle()
    user.click(page.printed)
    user.settle()
    scored(user)
    residual, accuracy, _ = (view.chart.series for view in page.charts.views)
    assert len({line.name for line in residual}) == len(accuracy) == 7
    assert len(residual[1].y) > len(residual[5].y)
    assert accuracy[-1].name == "Algorithm 1 as printed"
    assert accuracy[-1].y[-1] < 90 < accuracy[1].y[-1]
    assert "Z = E = 0" in page.sentence.text()
    user.click(page.unpin)
    assert len(page.charts.views[0].chart.series) == 1


def test_the_penalty_curve_starts_at_the_fields_value(user):
    page = user.launch().adapt.details.convergence
    user.bench.sidebar.method.set_parameter("mu", 12.0)
    user.settle()
    user.choose(page.third, "mu")
    assert page.charts.views[-1].chart.series[0].y[0] == pytest.approx(12)


def test_a_sweep_fills_in_and_a_click_loads_its_point(user):
    page = user.launch().adapt.details.sweep
    user.click(user.bench.sidebar.method.sweeps["alpha"])
    user.qtbot.waitUntil(
        lambda: 0 < len(page.sweep.runs) < 9,
        timeout=30_000,
    )
    user.settle()
    curve, point = page.charts.views[0], page.sweep.runs[2]
    user.click_plot(curve, (np.log10(point.point["alpha"]), 80))
    assert user.scene.result.fit.chosen["alpha"] == point.point["alpha"]
    assert user.scene.result.predictions.scores.accuracy == point.score
    assert "flatters" in user.adapt.headline.notes.text()
    user.choose(page.names[1], "example.shift")
    page.values[0].setText("0.05 / 1")
    user.type(page.values[1], "10 / 20 / 30")
    user.settle()
    user.click_plot(page.charts.views[0], (2, 1))
    assert user.session.document.example.value("shift") == 30
    assert user.scene.result.predictions.scores.accuracy == page.sweep.runs[5].score


@pytest.mark.parametrize("method", ["rdalr", "gfk", "auto"])
def test_renaming_or_adding_an_unused_file_solves_nothing_again(user, files, fits, method, tmp_path):
    before, session = user.launch(*files, method=method).scene, user.session
    user.runner.automatic = False
    user.qtbot.waitUntil(lambda: not user.bench.workspace.moments.is_scoring, timeout=30_000)
    fits.clear()
    session.edit(replace(session.document.with_slot(0, alias="bench"), class_aliases=(("=1+1", "two"),)))
    renamed = user.scene
    assert (renamed.samples.domain_names[0], "two" in renamed.samples.class_names) == ("bench", True)
    assert len(renamed.frames) == len(before.frames)
    np.testing.assert_array_equal(renamed.result.predictions.raw, before.result.predictions.raw)
    assert method != "auto" or session.recommendation.answering(session.document)
    (tmp_path / "more.csv").write_bytes(files[0].read_bytes())
    user.answers.append([tmp_path / "more.csv"])
    user.press("Ctrl+O")
    assert user.scene is renamed
    assert session.document.slots[2].role is Role.UNUSED
    assert not fits
    user.press("Ctrl+R")
    assert user.scene is not renamed
    assert fits


def test_a_paused_solver_outlasts_a_new_name(user, fits):
    user.launch()
    step(user, "F10", "Iteration 1")
    fits.clear()
    user.session.edit(user.session.document.with_slot(0, alias="bench"))
    step(user, "F10", "Iteration 2")
    user.press("Ctrl+P")
    user.qtbot.waitUntil(lambda: user.runner.state is State.CURRENT, timeout=30_000)
    assert user.scene.samples.domain_names[0] == "bench"
    assert not fits


@pytest.mark.parametrize("name", TOURS)
def test_each_step_of_a_tour_draws_and_leaves_the_users_work_alone(user, name):
    user.launch().click(user.bench.sidebar.method.shortcuts[name.lower()])
    user.settle()
    document = user.session.document
    user.click(user.adapt.tour)
    tour = user.window.findChild(TourDialog)
    for own in TOURS[name]:
        user.qtbot.waitUntil(lambda: tour.runner.result is not None, timeout=30_000)
        assert (tour.title.text(), own.text.count(". ")) == (own.title, 1)
        user.qtbot.waitUntil(
            lambda: any(own.isVisible() and own.chart for own in (tour.chart, *tour.plots.views))
        )
        user.qtbot.waitUntil(
            lambda own=own: tour.formula.isVisible() == (own.formula is not None), timeout=30_000
        )
        if own.title.startswith("Where it fails"):
            assert tour.runner.result.predictions.scores.accuracy <= 0.55
        if tour.field is not None:
            solved = tour.runner.result
            QTest.keyClick(tour.field.slider, Qt.Key.Key_Left)
            user.qtbot.waitUntil(
                lambda solved=solved: tour.runner.result not in (None, solved), timeout=30_000
            )
        user.click(tour.next)
    assert own.title.startswith("Where it fails")
    assert not tour.isVisible()
    assert user.session.document == document
