import json
import shutil
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QInputDialog

from shiftlens.gui._dialogs.import_preview import ImportPreview
from shiftlens.gui._exports import writer
from shiftlens.gui._tabs.predict.queue import _keys_of
from shiftlens.solvers._benchmark import Execution
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import Update, silent
from shiftlens.solvers._methods.recommend import class_rule
from shiftlens.solvers._reading import ReadOptions, read
from shiftlens.solvers._review import audit_order, to_label, unusual

NAMES = np.array(["<b>no", "yes & no"])


@pytest.fixture
def study(tmp_path):
    """A labelled source, and a target whose labels only the test knows."""
    y = (np.arange(70) % 3 == 0) * 1
    for seed, name in enumerate(["lab", "field"]):
        X = np.random.default_rng(seed).normal(0, 1, (70, 4)) + 2 * np.eye(2, 4)[y]
        table = pd.DataFrame(X).add_prefix("x").assign(id=[f"{name}-{row}" for row in range(70)])
        (table if seed else table.assign(label=NAMES[y])).to_csv(tmp_path / f"{name}.csv", index=False)
    return tmp_path / "lab.csv", tmp_path / "field.csv", y


def recommend(user, *paths):
    tab = user.tab(user.launch(*paths).bench.tabs, "Predict")
    user.settle()
    return tab


def export(user, tab, text, path):
    tab.export_menu.aboutToShow.emit()
    user.answers.append(path)
    next(action for action in tab.export_menu.actions() if action.text().startswith(text)).trigger()
    writer().finish()
    user.settle()
    return path


def column(model, title):
    return [model.index(row, model.table.header.index(title)).data() for row in range(model.rowCount())]


def test_from_recommending_through_labelling_and_checking_to_a_reopened_project(
    user, study, tmp_path, monkeypatch, typed
):
    lab, field, y = study
    tab, untouched = recommend(user, lab, field), field.read_bytes()
    first = tab.result
    assert tab.advice.text().startswith("Unchecked: label about") and user.scene.result is first

    user.click(tab.to_label)
    user.settle()
    queue, taught = tab.pages.labelling.queue, []
    assert queue.row == to_label(first)[0]
    QTest.keyClick(queue, "s")
    assert queue.row == to_label(first)[1]
    for _ in range(3):
        taught.append(queue.row)
        QTest.keyClick(queue, str(y[queue.row] + 1))
    QTest.keyClick(queue, Qt.Key.Key_Backspace)
    assert queue.row == taught[-1]
    QTest.keyClick(queue, "n")
    user.type(queue.name, "=new")
    user.settle()
    answer = tab.result
    assert answer.predictions.labels[taught].tolist() == [*NAMES[y[taught[:2]]], "=new"]
    assert user.scene.result is answer and queue.relatives.isVisible()
    assert taught[0] not in to_label(answer) and queue.classes.item(2).text() == "[3]   =new"

    user.click(tab.to_check)
    queue, checked = tab.pages.auditing.queue, []
    for _ in range(12):
        checked.append(queue.row)
        QTest.keyClick(queue, str(y[queue.row] + 1))
    assert checked == audit_order(answer)[:12].tolist() and not queue.relatives.isVisible()
    assert user.scene.result is answer
    figure, right = tab.figure.text(), np.mean((answer.predictions.labels == NAMES[y])[checked])
    assert f"On 12 checked rows the accuracy is {right:.1%}" in tab.pages.auditing.found.text()

    table = pd.read_excel(export(user, tab, "Your table", tmp_path / "out.xlsx"), engine="openpyxl")
    assert table.prediction.tolist() == answer.predictions.labels.tolist() and table.id[3] == "field-3"
    assert pd.read_csv(export(user, tab, "Export labels", tmp_path / "labels.csv")).row.tolist() == [
        row + 1 for row in taught
    ]
    user.answers.append(tmp_path / "p.shiftlens")
    user.menu("Save project")
    user.quit()

    assess = class_rule.assess
    monkeypatch.setattr(class_rule, "assess", None)
    tab = user.tab(user.launch(tmp_path / "p.shiftlens").bench.tabs, "Predict")
    assert tab.figure.text() == figure and not user.bench.projects.unsaved
    assert column(tab.pages.predictions, "Prediction") == answer.predictions.labels.tolist()
    user.answers.append(tmp_path / "report.html")
    user.export("report")
    writer().finish()
    page = (tmp_path / "report.html").read_text("utf-8")
    assert figure in page and "--labels=labels.csv" in page and "<b>no" not in page
    export(user, tab, "Export the accuracy", tmp_path / "checked-labels.csv")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(class_rule, "assess", assess)
    words = typed(BeautifulSoup(page, "html.parser").pre.text)
    assert main([*words[1:], "--out", "again.csv"]) == 0
    assert (
        pd.read_csv("again.csv").prediction.replace("'=new", "=new").tolist()
        == answer.predictions.labels.tolist()
    )
    assert field.read_bytes() == untouched
    user.quit()

    pd.read_csv(field)[::-1].to_csv(field, index=False)
    tab = user.tab(user.launch(tmp_path / "p.shiftlens").bench.tabs, "Predict")
    assert tab.result.predictions.labels.tolist() == answer.predictions.labels.tolist()[::-1]
    assert sorted(user.session.context().experiment.labels) == sorted(69 - row for row in taught)


def test_what_is_highlighted_is_the_current_result_and_a_goal_revises_it(user, study, tmp_path):
    tab = recommend(user, *study[:2])
    first, view = tab.result, tab.pages.candidate_view
    user.choose(tab.goal.aim, "threshold")
    tab.goal.threshold.setValue(10)
    assert user.scene.result.experiment.settings.parameters["threshold"] == 0.1
    assert np.sum(tab.result.predictions.values) > np.sum(first.predictions.values)
    user.tab(tab.pages, "Candidates")
    user.settle()
    board, asked = user.session.recommendation.leaderboard, user.session.document
    place = [each.title for each in board.candidates].index("RDALR")
    view.scrollTo(view.model().index(place, 0))
    user.click(view.viewport(), view.visualRect(view.model().index(place, 0)).center())
    assert (
        user.scene.result.experiment.settings.method == "rdalr" and view.selectedIndexes()[0].row() == place
    )
    written = pd.read_csv(export(user, tab, "Predictions", tmp_path / "p.csv"))
    assert written.prediction.tolist() == board.candidates[place].predicted.tolist()
    user.click(tab.run_button)
    assert user.session.document == asked

    user.click(user.bench.sidebar.method.shortcuts["gfk"])
    user.settle()
    assert "GFK" in tab.choice.text()
    user.answers.append(tmp_path / "report.html")
    user.export("report")
    writer().finish()
    assert "Method: GFK" in (tmp_path / "report.html").read_text("utf-8")

    user.tab(tab.pages, "Unusual rows")
    user.settle()
    user.click(tab.pages.unusual_view.viewport(), QPoint(8, 8))
    samples = user.scene.samples
    assert samples.row[user.bench.workspace.selection.mask].tolist() == [
        unusual(user.scene.result)[-1].argmax()
    ]
    user.click(tab.pages.colour_button)
    assert user.scene.samples.unusual is not None and user.after.chart.colour_label.startswith("unlike")


def test_a_selection_is_labelled_and_a_file_imported_for_any_method(user, study, tmp_path, monkeypatch):
    user.launch(*study[:2]).session.edit(user.session.document.with_settings(method="target-only"))
    (tmp_path / "some.csv").write_text("id,label\nfield-9,YES & NO\nfield-1,<b>no\nnobody,x\n")
    user.answers.append(tmp_path / "some.csv")
    user.bench.exporter.label_commands()[0].act()
    samples = user.scene.samples
    assert "Imported 2 labels" in user.banner() and "nobody" in user.banner()
    assert user.scene.result.experiment.labels == {9: "yes & no", 1: "<b>no"}
    user.bench.workspace.selection.select(np.isin(samples.row, [4, 5]))
    monkeypatch.setattr(QInputDialog, "getItem", lambda *_: ("third", True))
    user.click(user.bench.inspector.actions_by_name["Label…"])
    assert np.flatnonzero(user.scene.result.adapted.target_codes >= 0).tolist() == [1, 4, 5, 9]
    user.menu("Undo")
    assert len(user.scene.result.experiment.labels) == 2


def test_stop_keeps_the_best_so_far(user, study, monkeypatch):
    assessing = threading.Event()

    def endless(problem, progress):
        while True:
            progress(Update("Waiting"))
            assessing.set()
            threading.Event().wait(0.005)

    monkeypatch.setattr(class_rule, "assess", endless)
    tab = user.tab(user.launch(*study[:2], settle=False).bench.tabs, "Predict")
    user.qtbot.waitUntil(assessing.is_set, timeout=60_000)
    user.click(user.bench.sidebar.stop)
    assert user.scene.result is tab.result and user.session.recommendation is None
    assert tab.choice.text().startswith("Best so far") and "was stopped" in tab.warnings.text()


def test_the_benchmark_page_has_the_only_methods_and_run_button(user):
    user.launch()
    sidebar, experiments = user.bench.sidebar, user.tab(user.bench.tabs, "Experiments")
    user.tab(experiments.pages, "Benchmark")
    assert sidebar.domains.isVisible() and not sidebar.method.isVisible() and not sidebar.run.isVisible()
    user.tab(user.bench.tabs, "Adapt")
    assert sidebar.method.isVisible() and sidebar.run.isVisible()


def test_a_project_keeps_the_benchmark(user, files, tmp_path, monkeypatch):
    def benchmark():
        return user.tab(user.tab(user.bench.tabs, "Experiments").pages, "Benchmark")

    user.launch(*files)
    tab = benchmark()
    tab.form.show_protocol(protocol := replace(tab.form.protocol(), methods=("nc", "coral"), trials=2))
    monkeypatch.setattr(tab.form, "execution", lambda: Execution(0))
    user.click(tab.run_button)
    user.settle()
    table = tab._exportable().table()
    user.answers.append(tmp_path / "p.shiftlens")
    user.menu("Save project")
    user.quit()
    for changed in (False, True):
        if changed:
            pd.read_csv(files[1])[1:].to_csv(files[1], index=False)
        user.launch(tmp_path / "p.shiftlens")
        tab = benchmark()
        assert tab.form.protocol().methods == protocol.methods and tab.form.trials.value() == 2
        assert tab.table.isVisible() and tab.table.model().table.cells == table.cells
        assert tab.status.text().startswith("Out of date") == changed
        assert changed or tab._exportable().table().cells == table.cells
        user.quit()


def test_the_version_2_project_shows_its_labels_recommendation_and_benchmark(user, tmp_path, monkeypatch):
    folder = shutil.copytree(Path(__file__).parents[2] / "fixtures" / "version-2", tmp_path / "copy")
    monkeypatch.setattr(class_rule, "assess", None)
    tab = user.tab(user.launch(folder / "project.shiftlens").bench.tabs, "Predict")
    stored = json.loads((folder / "predictions.json").read_text("utf-8"))["project"]
    assert column(tab.pages.predictions, "Prediction") == stored
    assert sorted(user.session.context().experiment.labels) == [13, 37, 42]
    assert "On 12 checked rows the accuracy is 83.3%" in tab.sentence.text()
    tab = user.tab(user.tab(user.bench.tabs, "Experiments").pages, "Benchmark")
    assert tab.form.protocol().methods == ("nc", "coral") and not tab.status.text().startswith("Out of date")
    assert [row[0].mean for row in tab.table.model().table.cells] == pytest.approx([75 / 90, 74 / 90])


def test_files_that_each_raise_a_question_keep_their_order(user, study):
    for path in study[:2]:
        table = pd.read_csv(path)
        table.assign(x0=table.x0.mask(table.index == 3)).to_csv(path, index=False)
    user.launch(*study[:2])
    for path in study[:2]:
        (dialog,) = [each for each in user.window.findChildren(ImportPreview) if each.isVisible()]
        options = ReadOptions(missing="impute")
        assert path.name in dialog.windowTitle()
        dialog.chosen.emit(options, read(path, options, silent))
        dialog.reject()
        user.settle()
    assert [slot.name for slot in user.session.document.used_slots] == ["lab", "field"]


def test_a_class_that_is_named_like_a_key_gets_that_key():
    assert _keys_of(["0", "1", "10", "b", "B", "S"]) == ["0", "1", "2", "B", "3", "4"]


def test_a_report_says_how_the_files_were_read(user, study, tmp_path):
    study[0].write_text(study[0].read_text("utf-8") + "# exported on a Monday\n")
    user.launch(*study[:2])
    user.answers.append(tmp_path / "report.html")
    user.export("report")
    writer().finish()
    assert "held no sample" in (tmp_path / "report.html").read_text("utf-8")


def test_dragging_the_class_mix_moves_the_predictions(user, study):
    tab = recommend(user, *study[:2])
    bars, before = tab.goal.mix_bars, np.sum(tab.result.predictions.values == 1)
    assert not bars.isVisible()
    user.choose(tab.goal.mix, "told")
    user.settle()
    bar, shown = bars.bars[1], []
    bar.sliderReleased.connect(lambda: shown.append(bar.rows))
    user.drag(bar, [QPoint(20, 30), QPoint(20, 8)])
    user.settle()
    assert bar.value() > 70 and bars.bars[0].value() == 100 - bar.value()
    assert tab.result.predictions.probabilities[:, 1].mean() == pytest.approx(bar.value() / 100, abs=0.01)
    assert before < np.sum(tab.result.predictions.values == 1) == pytest.approx(shown[0], abs=1)
    user.session.undo()
    user.settle()
    assert np.sum(tab.result.predictions.values == 1) == pytest.approx(before, abs=1)
    assert user.session.document.with_roles([1], 0).settings.shares is None


def test_all_sites_get_a_score_and_one_table(user, town, tmp_path):
    paths = [tmp_path / f"{name}.csv" for name in ("home", "bay", "cove")]
    for seed, path in enumerate(paths):
        town(seed, rows=90, damp=20 * seed).dropna().to_csv(path, index=False)
    tab = recommend(user, *paths)
    user.session.edit(user.session.document.with_roles([0], 1))
    user.settle()
    user.tab(tab.pages, "Sites")
    user.settle()
    page, results = tab.pages.sites, tab.pages.sites.results
    assert column(page.board, "Site") == ["bay", "cove"]
    user.click(page.view.viewport(), page.view.visualRect(page.board.index(1, 0)).center())
    user.settle()
    assert page.results is results
    assert tab.result.predictions.scores.figure == column(page.board, "After")[1]
    table = pd.read_csv(export(user, page, "Your table with the pre", tmp_path / "all.csv"))
    assert list(table.prediction) == [label for own in results for label in own.predictions.labels]
    assert page.opening.text() in export(user, page, "Report", tmp_path / "all.html").read_text("utf-8")
