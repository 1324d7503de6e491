import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PyQt6.QtCore import QPoint, Qt, QTimer
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QLabel, QPushButton, QScrollArea, QToolButton

from shiftlens.gui._exports import writer
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._desktop import is_on_desktop


@pytest.fixture
def saved(user, files):
    user.launch(*files).choose(user.bench.sidebar.method.choice, "gfk")
    user.choose(user.adapt.view_bar.colouring, "error")
    user.settle()
    assert user.window.isWindowModified()
    user.answers.append(files[0].with_name("work"))
    user.press("Ctrl+S")
    assert not user.window.isWindowModified()
    return files[0].with_name("work.shiftlens")


def test_a_moved_project_opens_whole_and_replays_to_the_windows_numbers(user, saved, tmp_path, capsys):
    accuracy, history = user.scene.result.predictions.scores.accuracy, user.session.history
    user.quit()
    moved = Path(shutil.move(saved.parent, tmp_path / "moved")) / saved.name
    assert user.launch(moved).scene.result.predictions.scores.accuracy == accuracy
    assert [record.accuracy for record in user.session.history] == [record.accuracy for record in history]
    assert user.adapt.view_bar.colouring.currentData() == "error"
    assert not user.window.isWindowModified()
    main(["replay", str(moved), "--json"])
    assert json.loads(capsys.readouterr().out)["accuracy"] == accuracy


def test_a_missing_file_is_relinked_and_a_changed_one_reported(user, saved, files, tmp_path):
    user.quit()
    for path in files:
        shutil.move(path, tmp_path)
    pd.read_csv(tmp_path / "field.csv").iloc[:-1].to_csv(tmp_path / "field.csv", index=False)
    user.answers += ["Locate file…", tmp_path / files[0].name]
    assert len(user.launch(saved).scene.samples) == 159
    assert "R&D lab.csv is missing" in user.asked[-2]
    assert "field.csv has changed" in user.banner()
    assert user.window.isWindowModified()
    assert {o.path.parent for record in user.session.history for o in record.document.inputs} == {tmp_path}


def test_recent_files_theme_and_layout_are_remembered(user, saved):
    user.menu("Dark theme")
    handle = user.adapt.splitter.handle(1)
    user.drag(handle, [QPoint(50, 1), QPoint(50, -40)])
    sizes = user.adapt.splitter.sizes()
    assert user.before.canvas.backgroundBrush().color().lightness() < 60
    user.quit()
    menus = user.launch().bench.menus
    assert np.divide(*user.adapt.splitter.sizes()) == pytest.approx(np.divide(*sizes), abs=0.03)
    assert menus.actions["Dark theme"].isChecked()
    menus.menus["Open recent"].popup(QPoint())
    assert "R&&D" in menus.menus["Open recent"].actions()[-1].text()
    user.click(
        menus.menus["Open recent"],
        menus.menus["Open recent"].actionGeometry(menus.menus["Open recent"].actions()[0]).center(),
    )
    assert user.scene.result.experiment.settings.method == "gfk"


def test_closing_asks_about_unsaved_work(user, saved):
    user.choose(user.bench.sidebar.method.choice, "pca")
    user.answers += ["", "Save"]
    assert not user.window.close()
    assert user.window.close()
    assert json.loads(saved.read_text("utf-8"))["settings"]["method"] == "pca"


@pytest.mark.parametrize(("key", "answer"), [(Qt.Key.Key_Return, "Save"), (Qt.Key.Key_Escape, "")])
def test_the_question_box_answers_to_keys(user, key, answer):
    user.launch()
    QTimer.singleShot(50, lambda: QTest.keyClick(QApplication.activeModalWidget(), key))
    assert user.real_ask(user.window, "Unsaved", "Save", "Discard") == answer


def test_unsaved_work_is_recovered_after_a_crash_but_not_from_a_living_window(
    user, qtbot, files, private_folders, tmp_path
):
    user.launch(*files).choose(user.bench.sidebar.method.choice, "gfk")
    folder = private_folders / "state" / "recovery"
    qtbot.waitUntil(lambda: any("gfk" in path.read_text("utf-8") for path in folder.glob("[!.]*.shiftlens")))
    living, left = user.window, shutil.copy(next(folder.glob("*.shiftlens")), tmp_path)
    assert "recovery" not in user.launch().bench.banner.messages
    user.quit()
    user.window = living
    user.quit()
    assert not list(folder.glob("*.shiftlens"))
    shutil.copy(left, folder)  # as a crash leaves it
    user.click(user.launch().bench.banner.messages["recovery"].buttons["Recover"])
    assert user.scene.result.experiment.settings.method == "gfk"
    assert user.window.isWindowModified()


def test_each_export_is_written_and_the_model_and_script_repeat_the_run(user, files, tmp_path):
    result = user.launch(*files).scene.result
    user.choose(user.adapt.view_bar.colouring, "class")
    for key, name in (
        ("page", "all.svg"),
        ("rows", "rows.npz"),
        ("features", "features.npz"),
        ("model", "model.npz"),
    ):
        user.answers.append(tmp_path / name)
        user.export(key)
        user.settle()
        writer().finish()
    user.answers += [tmp_path / "model.npz", files[1], tmp_path / "new.npz"]
    user.menu("Apply a model to a file…")
    user.settle()
    writer().finish()
    assert "&lt;b&gt;x&lt;/b&gt;" in (tmp_path / "all.svg").read_text("utf-8")
    rows = np.load(tmp_path / "rows.npz")
    np.testing.assert_array_equal(rows["after_x"], user.after.chart.points[:, 0])
    np.testing.assert_array_equal(
        np.load(tmp_path / "features.npz")["features"][:80], result.adapted.sources[0]
    )
    np.testing.assert_array_equal(np.load(tmp_path / "new.npz")["prediction"], rows["prediction"][80:])
    user.press("Ctrl+Shift+C")
    exec(QApplication.clipboard().text(), names := {})
    assert names["result"].accuracy == result.predictions.scores.accuracy


def test_an_export_never_replaces_an_open_data_file(user, files):
    before = files[1].read_bytes()
    user.launch(*files).answers.append(files[1])
    user.export("rows")
    writer().finish()
    assert files[1].read_bytes() == before
    assert "is an input" in user.banner()


def test_an_example_is_never_saved_over_the_project_that_it_replaced(user, files, tmp_path):
    mine, other = tmp_path / "mine.shiftlens", tmp_path / "other.shiftlens"
    user.launch(*files).answers.extend([mine, other])
    user.press("Ctrl+S")
    saved = mine.read_bytes()
    user.menu("Turned clouds")
    user.settle()
    user.press("Ctrl+S")
    assert (mine.read_bytes(), other.exists()) == (saved, True)


def test_a_model_reads_an_open_file_with_that_files_options(user, files, tmp_path):
    table = pd.read_csv(files[1])
    table.loc[4, "f0"] = np.nan
    table.to_csv(files[1], index=False)
    project, model, out = (tmp_path / name for name in ("p.shiftlens", "m.npz", "out.npz"))
    words = ["--source", files[0], "--target", files[1], "--missing", "drop", "--save", project]
    assert main(["run", *map(str, words), "--model", str(model)]) == 0
    user.launch(project).answers.extend([model, files[1], out])
    user.menu("Apply a model to a file…")
    user.settle()
    writer().finish()
    assert np.load(out)["row"].tolist() == [1, 2, 3, 4, *range(6, 81)]


def test_one_plot_exports_as_it_is_on_screen(user, tmp_path):
    user.launch().drag_plot(user.before, (-4, 0), (-2, 0))
    assert list(user.before.shown_chart().view) == [*np.ravel(user.before.box.viewRange())]
    user.click(user.before.findChild(QToolButton))
    user.answers.append(tmp_path / "plot.png")
    user.click(user.before.menu, user.before.menu.actionGeometry(user.before.menu.actions()[0]).center())
    writer().finish()
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_tab_goes_down_the_side_bar(user):
    sidebar = user.launch().bench.sidebar
    user.press("M")
    sidebar.domains.tree.setFocus()
    heights, scrolled = [], sidebar.findChild(QScrollArea).verticalScrollBar()
    while not sidebar.run.hasFocus() and len(heights) < 60:
        heights.append(QApplication.focusWidget().mapTo(sidebar, QPoint()).y() + scrolled.value())
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    assert 20 < len(heights) < 60
    assert np.diff(heights).min() > -8


def test_no_caption_is_clipped_at_1280_by_720(user, qtbot):
    tabs = user.launch().bench.tabs
    for index in range(tabs.count()):
        user.press(f"Ctrl+{index + 1}")
        user.settle()
        assert (tabs.currentIndex(), user.window.width(), user.window.height()) == (index, 1280, 720)
        for widget in user.window.findChildren((QLabel, QPushButton, QToolButton)):
            if (
                widget.isVisible()
                and widget.text()
                and not (isinstance(widget, QLabel) and widget.wordWrap())
            ):
                # A push button asks for 80 pixels whatever it says.
                needed = widget.fontMetrics().horizontalAdvance(widget.text()) + 12
                hint = widget.sizeHint().width()
                needed = min(needed, hint) if isinstance(widget, QPushButton) else hint
                assert widget.width() >= needed, widget.text()


def test_saving_over_a_project_that_changed_on_disk_asks_first(user, saved):
    theirs = saved.read_text("utf-8") + "\n"
    saved.write_text(theirs)
    user.answers += ["", "Replace it"]
    user.press("Ctrl+S")
    assert ("changed on disk" in user.asked[-1], saved.read_text("utf-8")) == (True, theirs)
    user.press("Ctrl+S")
    assert saved.read_text("utf-8") != theirs
    user.press("Ctrl+S")  # with no question, for which no answer is left


def test_a_file_that_changes_is_offered_for_reloading_and_exclusions_follow(user, qtbot, files):
    user.launch(*files).adapt.selection.open(85)
    user.press("Del")
    user.settle()
    pd.read_csv(files[1]).iloc[2:].to_csv(files[1], index=False)
    user.bench.watcher.timer.start(10)
    qtbot.waitUntil(lambda: "changed" in user.bench.banner.messages)
    qtbot.wait(20)
    user.click(user.bench.banner.messages["changed"].buttons["Reload"])
    assert len(user.scene.samples) == 80 + 77
    assert user.session.document.slots[1].excluded == {3}


def test_an_export_never_replaces_a_label_file(user, files):
    labels, table = files[1].with_name("field_labels.csv"), pd.read_csv(files[1])
    table[["id", "label"]].to_csv(labels, index=False)
    table.drop(columns="label").to_csv(files[1], index=False)
    user.launch(*files).answers.append(labels)
    user.export("rows")
    writer().finish()
    assert "is an input" in user.banner()
    assert list(pd.read_csv(labels)) == ["id", "label"]


def test_the_window_adds_itself_to_the_desktop_and_removes_itself(user, private_desktop):
    menu = user.launch().bench.menus.menus["Desktop menu"]
    for place, said in enumerate(("is now in", "is no longer in")):
        menu.aboutToShow.emit()
        assert menu.actions()[1].isEnabled() == is_on_desktop() == bool(place)
        menu.actions()[place].trigger()
        user.qtbot.waitUntil(lambda said=said: said in user.banner())
    assert not is_on_desktop()
