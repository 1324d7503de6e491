"""The views, the inspector, What changed, names, and plug-ins, as a user meets them."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QPainter, QPicture
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from shiftlens.gui._exports import writer
from shiftlens.gui._plots.chart_view import ChartView
from shiftlens.gui._preferences import recent_files
from shiftlens.solvers._core import Heatmap
from shiftlens.solvers._methods import RDALR
from shiftlens.solvers._methods.registry import METHODS


def test_wide_data_opens_on_the_class_map_and_no_view_solves_again(user, files, monkeypatch):
    result = user.launch(*files, method="rdalr").scene.result
    assert [mark.text for mark in user.after.chart.marks] == list(user.scene.samples.class_names)
    monkeypatch.setattr(RDALR, "adapt", lambda *_: 1 / 0)
    for kind in ("shift", "classes", "pca", "class-map"):
        user.choose(user.adapt.view_bar.projection, kind)
        assert (user.scene.view.kind, user.scene.result, user.loaded.isVisible()) == (
            kind,
            result,
            kind == "shift",
        )
        user.choose(user.adapt.view_bar.colouring, "error")
    assert not user.banner()


def test_new_preprocessing_resets_the_zoom_and_a_parameter_keeps_it(user, files):
    user.launch(*files, method="rdalr", view="pca").drag_plot(user.before, (-2, 0), (2, 0))
    panned = user.before.box.viewRect()
    user.type(user.bench.sidebar.method.fields["alpha"].text, "5")
    user.settle()
    assert user.before.box.viewRect().center().x() == pytest.approx(panned.center().x(), abs=0.3)
    user.session.edit(user.session.document.with_settings(preprocess="unit"))
    user.settle()
    assert user.before.box.viewRect().width() < 8
    assert all(user.before.box.viewRect().contains(*point) for point in user.before.chart.points.tolist())


def test_a_click_opens_a_row_and_its_neighbours(user, files):
    samples, inspector = user.launch(*files, method="rdalr").scene.samples, user.bench.inspector
    points = user.after.chart.points[80:]
    row = np.sort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1].argmax()
    user.click_plot(user.after, points[row])
    user.settle()
    assert inspector.title.text() == f"field / <i>f{row}"
    assert inspector.row.values.pairs[2] == ("f2", f"{pd.read_csv(files[1])['f2'][row]:.6g}")
    after = inspector.row.relatives[1]
    assert after.outcome.text() == samples.label_text(samples.predicted["after"][80 + row])
    user.click(after.rows[0])
    user.settle()
    assert inspector.title.text().startswith("R&D lab / ")
    assert inspector.row.relatives[2].isVisible() and len(inspector.row.errors.pairs) == 5


def test_one_click_selects_the_rows_put_right(user, files):
    result = user.launch(*files, method="rdalr").scene.result
    user.click(user.adapt.headline.put_right)
    truth = result.prepared.truth[-1]
    expected = (result.baseline.values != truth) & (result.predictions.values == truth)
    np.testing.assert_array_equal(user.after.chart.selected[80:], expected)
    assert user.bench.inspector.title.text() == f"{expected.sum()} rows selected"


def test_a_loss_looks_like_one_and_offers_predict(user):
    headline = user.launch().adapt.headline
    assert (headline.change.tone, headline.recommend.isVisible()) == ("gain", False)
    user.menu("A turned source and a moved one")
    user.settle()
    assert headline.change.tone == "loss"
    user.click(headline.recommend)
    assert user.scene.result.leaderboard is not None
    user.click(headline.predict)
    assert user.bench.tabs.currentWidget() is user.bench.predict


def test_a_feature_clicked_in_what_changed_colours_all_plots(user, files):
    tab = user.launch(*files, method="rdalr").tab(user.bench.tabs, "What changed")
    user.settle()
    assert tab.headline.text() == "A large shift"
    item = tab.features.topLevelItem(1)
    user.click(tab.features.viewport(), tab.features.visualItemRect(item).center())
    values = np.concatenate([pd.read_csv(path)[item.text(0)] for path in files])
    for chart in (tab.plot.chart, user.after.chart):
        np.testing.assert_allclose(chart.colours, values)
    assert tab.details.currentWidget().views[0].chart.title == item.text(0)
    user.click_plot(tab.plot, tab.plot.chart.points[tab.plot.chart.points[:, 0].argmax()])
    assert user.adapt.selection.mask.argmax() == tab.plot.chart.points[:, 0].argmax()


def test_the_3d_toy_turns_under_the_mouse_and_follows_t(user):
    user.launch().menu("Tilted planes (GFK in 3-D)")
    user.settle()
    first, document = user.before.chart.points, user.session.document
    user.drag_plot(user.before, (0, 0), (1, 0))
    assert not np.allclose(first, user.before.chart.points, atol=0.1)
    QTest.keyClick(user.adapt.scrubber.slider, Qt.Key.Key_Home)
    source, _, moving, *_ = user.before.chart.shapes
    np.testing.assert_allclose(moving.lines, source.lines)
    assert user.session.document == document


def test_the_speed_paces_the_playback_and_its_export(user, files, tmp_path):
    user.launch(*files, method="rdalr").session.edit(
        user.session.document.with_settings(parameters={"max_iter": 3})
    )
    user.settle()
    user.choose(user.adapt.scrubber.speed, "0.5")
    user.answers.append(tmp_path / "run.gif")
    user.export("animation")
    writer().finish()
    picture = Image.open(tmp_path / "run.gif")
    picture.seek(1)
    assert (picture.n_frames, picture.info["duration"], user.adapt.scrubber._timer.interval()) == (
        4,
        220,
        300,
    )


def test_new_names_show_and_are_kept_in_the_project(user, files, tmp_path):
    def rename(entry, row, name):
        def fill_in():
            dialog = QApplication.activeModalWidget()
            dialog.table.item(row, 1).setText(name)
            dialog.accept()

        QTimer.singleShot(0, fill_in)
        next(
            action for action in user.bench.sidebar.domains.menu.actions() if action.text() == entry
        ).trigger()

    accuracy = user.launch(*files, method="rdalr").scene.result.predictions.scores.accuracy
    rename("Rename…", 0, "Lab <1>")
    rename("Rename classes…", 1, "sums")
    user.answers.append(tmp_path / "named.shiftlens")
    user.press("Ctrl+S")
    user.quit()
    scene = user.launch(tmp_path / "named.shiftlens").scene
    assert (scene.samples.domain_names, scene.samples.class_names[1]) == (("Lab <1>", "field"), "sums")
    assert scene.result.predictions.scores.accuracy == accuracy


@pytest.mark.parametrize("count", [30, 100])
def test_many_long_names_are_told_apart_and_never_overprint(qtbot, count):
    names = tuple(f"hospital_north_ward_{number:03}" for number in range(count))
    view = ChartView()
    qtbot.addWidget(view)
    view.resize(600, 420)
    view.show()
    view.show_chart(Heatmap("", "x", "y", np.eye(count), "", row_names=names, column_names=names))
    qtbot.wait(30)
    picture = QPicture()
    painter = QPainter(picture)
    labels = {side: view.plot.getAxis(side).generateDrawSpecs(painter)[2] for side in ("left", "bottom")}
    painter.end()
    for side, found in labels.items():
        places = sorted(area.center().y() if side == "left" else area.center().x() for area, *_ in found)
        assert len({text for *_, text in found}) == len(found) >= 10
        assert np.diff(places).min() >= 0.85 * view.fontMetrics().height()


def test_the_manuals_plugin_runs_live_and_a_project_goes_on_without_it(user, files, plugin, tmp_path):
    user.launch(*files, method="rdalr").answers.extend([plugin, tmp_path / "p.shiftlens"])
    user.menu("Load a method…")
    panel = user.bench.sidebar.method
    user.type(panel.fields["steps"].text, "4")
    assert (len(user.scene.frames), panel.choice.currentText()) == (4, "Pull to the target")
    assert user.adapt.details.convergence.isVisible()
    assert user.bench.experiments.benchmark.form.methods.findItems(
        "Pull to the target", Qt.MatchFlag.MatchExactly
    )
    user.press("Ctrl+S")
    user.quit()
    del METHODS["pull"]
    user.answers.append("Go on without it")
    assert user.launch(tmp_path / "p.shiftlens").scene.result.experiment.settings.method == "nc"
    assert "pull.py" in user.asked[-1]
    assert "pull" in [record.document.settings.method for record in user.session.history]


def test_a_damaged_preferences_file_falls_back_on_defaults(user, private_folders):
    (private_folders / "state").mkdir(exist_ok=True)
    (private_folders / "state" / "window.ini").write_text(
        "[General]\ngeometry=abc\npanes=1\nadapt=x,y\nrecent=@Size(1 2)\ntheme=7\n"
    )
    assert user.launch().scene is not None
    assert recent_files() == []
