import numpy as np
import pandas as pd
import pytest
from PyQt6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PyQt6.QtGui import QDragEnterEvent, QDropEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from shiftlens.gui._dialogs.import_preview import ImportPreview
from shiftlens.gui._panels.fields import ChoiceField
from shiftlens.solvers import RDALR, load_domains, run_experiment
from shiftlens.solvers._methods import Choice
from shiftlens.solvers._methods.registry import METHODS
from shiftlens.solvers._pipeline import memory


def test_it_opens_on_the_toy_with_its_result(user):
    user.launch()
    assert "Shiftlens" in user.window.windowTitle()
    assert not user.window.isWindowModified()
    result = user.scene.result
    assert [len(domain.X) for domain in result.experiment.domains] == [400] * 3
    assert (
        f"{result.baseline.scores.accuracy:.1%} → {result.predictions.scores.accuracy:.1%}"
        in user.adapt.headline.accuracy.text()
    )
    residuals, *_, objective = (
        view.chart for view in user.adapt.details.convergence.charts.views if view.chart
    )
    assert list(objective.series[0].y) == [step.objective for step in result.fitted.history]
    assert (residuals.log_y, residuals.level.position) == (True, 1e-4)


def test_files_open_by_argument_dialog_and_drop(user, files):
    expected = run_experiment(*(load_domains(path)[0] for path in files)).accuracy
    assert user.launch(*files).scene.result.predictions.scores.accuracy == expected
    user.press("Ctrl+N")
    assert user.scene is None
    assert "Open data files" in user.before.hint.text()
    user.answers.append(files[:1])
    user.press("Ctrl+O")
    user.settle()
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(files[1]))])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(user.window, QDragEnterEvent(QPoint(600, 300), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(600, 300), *how))
    assert user.scene.result.predictions.scores.accuracy == expected


def test_an_unlabelled_file_becomes_the_target_and_gets_predictions(user, files):
    pd.read_csv(files[1]).drop(columns="label").to_csv(files[1], index=False)
    result = user.launch(*files[::-1]).scene.result
    assert (result.experiment.target.name, len(result.predictions.values)) == ("field", 80)
    assert "No target labels" in user.adapt.headline.sentences.text()


def test_a_new_target_leaves_the_old_one_unused_and_swapping_is_asked_for(user, files):
    user.launch(*files, method="rdalr")
    user.choose(user.bench.sidebar.domains.roles[0], "target")
    assert [slot.role for slot in user.session.document.slots] == ["target", "unused"]
    user.press("Ctrl+Z")
    user.bench.sidebar.domains._swap.trigger()
    assert [domain.name for domain in user.scene.result.experiment.domains] == ["field", "R&D lab"]
    user.choose(user.bench.sidebar.domains.roles[1], "unused")
    assert user.scene is user.after.chart is None


def test_a_run_is_drawn_live_and_can_be_stopped_and_restarted(user, qtbot, files, held):
    held.set()
    user.launch(*files, method="rdalr", settle=False)
    qtbot.waitUntil(lambda: "Iteration 3" in user.after.title.text())
    assert not np.allclose(user.after.chart.points, user.before.chart.points)
    qtbot.waitUntil(lambda: not user.adapt._curves.isActive())  # they follow the points
    assert len(user.adapt.details.convergence.charts.views[0].chart.series[0].y) == 3
    user.qtbot.waitUntil(user.bench.status.bar.isVisible)
    user.click(user.bench.sidebar.stop)
    assert user.scene is None
    assert user.adapt.headline.sentences.text().startswith("Stopped. Iteration 3")
    assert user.runner.result is None
    held.clear()
    user.press("Ctrl+R")
    assert user.scene.result.fit.summary.startswith("converged")


def test_a_change_replaces_a_run_under_way_and_closing_ends_one(user, qtbot, files, held):
    held.set()
    user.launch(*files, method="rdalr", settle=False)
    qtbot.waitUntil(lambda: "Iteration 3" in user.after.title.text())
    user.choose(user.bench.sidebar.method.choice, "gfk")
    assert user.scene.result.experiment.settings.method == "gfk"
    assert len(user.session.history) == 1
    user.press("Ctrl+Z")
    qtbot.waitUntil(lambda: "Iteration 3" in user.after.title.text())
    worker = user.runner.worker
    user.answers.append("Discard")
    user.press("Ctrl+Q")
    assert not worker.busy
    assert not user.window.isVisible()


def test_a_step_of_alpha_is_previewed_and_ends_as_a_fresh_solve(user, qtbot, surf, surf_files, held):
    user.launch(surf_files["W"], surf_files["A"], method="rdalr")
    old, slider = user.after.chart.points.copy(), user.bench.sidebar.method.fields["alpha"].slider
    held.set()
    QTest.keyClick(slider, Qt.Key.Key_Left)
    qtbot.waitUntil(lambda: "Preview" in user.after.title.text())
    assert not np.allclose(user.after.chart.points, old)
    assert not any(veil.isVisible() for veil in user.adapt.veils)
    assert user.adapt.headline.change.text() == "preview"
    user.click(user.bench.sidebar.stop)
    assert "Stopped" in user.adapt.headline.accuracy.text() + user.adapt.headline.sentences.text()
    held.clear()
    user.press("Ctrl+R")
    result = user.scene.result
    assert "Preview" not in user.after.title.text()
    fresh = run_experiment(surf["W"], surf["A"], RDALR(**result.experiment.settings.parameters))
    assert result.predictions.scores.accuracy == fresh.accuracy


def test_an_old_result_is_veiled_until_it_is_run_again(user, files):
    user.launch(*files, method="rdalr").click(user.bench.sidebar.automatic)
    user.choose(user.bench.sidebar.method.choice, "gfk")
    assert user.scene is None
    assert all(veil.isVisible() for veil in user.adapt.veils)
    assert "Out of date" in user.adapt.headline.accuracy.text()
    user.click(user.bench.sidebar.run)
    assert user.scene.flow is not None
    assert not any(veil.isVisible() for veil in user.adapt.veils)


def test_errors_become_messages_and_the_work_survives(user, files, tmp_path, monkeypatch):
    document = user.launch(*files, method="rdalr").session.document
    (tmp_path / "empty.mat").touch()
    user.answers.append([tmp_path / "empty.mat"])
    user.press("Ctrl+O")
    assert user.scene is not None
    assert "empty.mat" in user.banner()
    monkeypatch.setattr(RDALR, "adapt", lambda *_: 1 / 0)
    user.press("Ctrl+R")
    assert user.scene is None
    assert "ZeroDivisionError" in user.banner()
    assert user.session.document == document


def test_a_missing_value_opens_the_import_preview(user, files):
    table = pd.read_csv(files[1])
    table.iloc[3, 5] = np.nan
    table.to_csv(files[1], index=False)
    assert user.launch(*files, method="rdalr").window.findChild(ImportPreview).isVisible()


def test_remedies_are_one_click_away(user, files, monkeypatch):
    user.launch(*files, method="rdalr").choose(user.bench.sidebar.method.choice, "target-only")
    user.settle()
    user.click(user.bench.banner.messages["run"].buttons["Use 3 target labels a class"])
    assert user.scene.result.prepared.tested.sum() == 80 - 12
    monkeypatch.setattr(memory, "estimate", lambda method, rows, width, pca=0: 0 if pca else 10**15)
    user.press("Ctrl+R")
    user.settle()
    user.click(user.bench.banner.messages["run"].buttons["Reduce to 512 features by PCA"])
    assert user.scene is not None


@pytest.mark.parametrize("method", METHODS)
def test_each_control_has_a_tooltip_and_reaches_the_estimator(user, files, method):
    panel = user.launch(*files, method="rdalr").bench.sidebar.method
    user.click(user.bench.sidebar.automatic)
    if METHODS[method].build().needs_numbers():
        user.choose(user.bench.sidebar.pipeline.fields["task"], "regression")
    user.choose(panel.choice, method)
    panel.more.fold(False)
    expected = {}
    for parameter in METHODS[method].parameters:
        field = panel.fields[parameter.name]
        assert field.toolTip()
        if isinstance(parameter, Choice):
            expected[parameter.name] = parameter.options[-1]
            user.choose(field, parameter.options[-1])
        else:
            expected[parameter.name] = parameter.high
            user.type(field.text, str(parameter.high))
    assert expected.items() <= user.session.context().settings.build_method().get_params().items()


def test_each_pipeline_control_reaches_the_run(user, files):
    panel = user.launch(*files, method="rdalr").bench.sidebar.pipeline
    assert panel.fields["preprocess"].currentText() == "Auto: z-score"
    user.click(panel.steps.header)
    user.click(panel.more.header)
    values = {"preprocess": "unit", "classifier": "rbf-svm", "C": 4, "source_per_class": 5}
    values |= {"target_per_class": 2, "max_rows": 60, "pca": 9, "seed": 4}
    for name, value in values.items():
        field = panel.fields[name]
        if isinstance(field, ChoiceField):
            user.choose(field, value)
        else:
            user.type(field.text if name == "C" else field, str(value))
    expected = run_experiment(*(load_domains(path)[0] for path in files), "rdalr", **values)
    np.testing.assert_array_equal(user.scene.result.adapted.sources[0], expected.adapted_sources[0])
    assert user.scene.result.predictions.scores.accuracy == expected.accuracy


def test_a_bad_number_is_refused_and_auto_shows_what_it_chose(user, files):
    alpha = user.launch(*files, method="rdalr").bench.sidebar.method.fields["alpha"]
    assert alpha.text.placeholderText() == f"{user.scene.result.fit.chosen['alpha']:.3g}"
    user.type(alpha.text, "-3")
    assert user.session.document.settings.parameters == {}
    user.type(alpha.text, "0.0001")
    user.settle()
    assert "collapsed" in user.adapt.headline.notes.text()
    QTest.keyClick(alpha.automatic, Qt.Key.Key_Space)
    assert not user.scene.result.warnings


def test_a_cell_of_the_rod_heatmap_picks_its_pair(user):
    user.launch().menu("Graded domains (for ROD)")
    user.settle()
    tab = user.tab(user.bench.tabs, "Sources") and user.bench.sources
    user.settle()
    user.tab(tab.maps, "Rank of domain (ROD)")
    assert (0, 1) in tab.heatmap.chart.marked
    user.click_plot(tab.heatmap, (4, 1))
    assert [domain.name for domain in user.scene.result.experiment.domains] == ["step 4", "step 1"]
    user.type(tab.dimension.text, "7")
    user.settle()
    assert "d = 7" in tab.heatmap.title.text()
