import csv
import threading
from dataclasses import replace

import numpy as np
import psutil
import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtWidgets import (
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QSpinBox,
)

from shiftlens.gui._context import Context
from shiftlens.gui._exports import writer
from shiftlens.gui._tabs.experiments.benchmark import BenchmarkTab
from shiftlens.gui._tabs.experiments.benchmark_latex import LatexDialog
from shiftlens.gui._workspace import Workspace
from shiftlens.solvers import Domain
from shiftlens.solvers._benchmark import ANALYSES, PROTOCOLS, Execution
from shiftlens.solvers._pipeline import Settings

LEFT, WAIT = Qt.MouseButton.LeftButton, 60_000


def context(*names):
    y = np.arange(75) % 3
    domains = tuple(
        Domain(name, 2 * np.eye(3, 8)[y] + np.random.default_rng(seed).standard_normal((75, 8)), y)
        for seed, name in enumerate(names)
    )
    return Context(domains, domains[:-1], domains[-1], Settings(), None)


@pytest.fixture
def worker(tab):
    yield tab.worker
    tab.worker.shut_down()


@pytest.fixture
def tab(qtbot):
    tab = BenchmarkTab(Workspace())
    qtbot.addWidget(tab)
    tab.resize(960, 620)
    tab.show()
    tab.form.jobs.setValue(1)
    return tab


@pytest.fixture
def run(qtbot, tab, worker, monkeypatch):
    """Press Run and wait. The trials stay in the worker's thread, which saves starting a process."""
    monkeypatch.setattr(tab.form, "execution", lambda: Execution(jobs=0))

    def run():
        qtbot.mouseClick(tab.run_button, LEFT)
        assert tab.stop_button.isEnabled()
        qtbot.waitUntil(lambda: not worker.busy, timeout=WAIT)

    return run


def choose(qtbot, box, value):
    qtbot.mouseClick(box, LEFT)
    view = box.view()
    view.setCurrentIndex(view.model().index(box.findData(value), 0))
    qtbot.keyClick(view, Qt.Key.Key_Return)
    assert box.currentData() == value


def tick(qtbot, entries, row):
    box = entries.visualItemRect(entries.item(row))
    qtbot.mouseClick(entries.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()))


def type_in(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text)


def texts(tab):
    model = tab.table.model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def test_the_empty_tab_says_how_to_fill_it(qtbot, tab):
    assert not tab.run_button.isEnabled()
    assert "two labelled domains" in tab.status.text()
    with qtbot.waitSignal(tab.workspace.download_wanted):
        qtbot.mouseClick(tab.download_button, LEFT)
    fields = tab.form.findChildren((QComboBox, QSpinBox, QListWidget, QPlainTextEdit, QLineEdit))
    assert all(field.toolTip() for field in fields if field.parent() is tab.form)


def test_the_form_gives_back_each_preset_and_fits(qtbot, tab):
    for name, protocol in {**PROTOCOLS, **{n: a.protocol for n, a in ANALYSES.items()}}.items():
        choose(qtbot, tab.preset, name)
        assert tab.form.protocol() == protocol
        assert tab.minimumSizeHint().width() <= 960
        assert tab.form.width() <= tab.form.parentWidget().width()


def test_each_control_reaches_the_protocol(qtbot, tab):
    form = tab.form
    tick(qtbot, form.methods, 1)
    for box, value in (
        (form.tasks_box, "rest"),
        (form.preprocess_box, "unit"),
        (form.classifier_box, "logistic"),
        (form.metric_box, "class-mean"),
    ):
        choose(qtbot, box, value)
    typed = {"trials": "7", "source_rows": "all", "target_rows": "1, 2", "C": "3/4", "folds": "3", "pca": "5"}
    typed |= {"seed": "9", "parameters": "gfk.n_components=2/3", "split_files": "here", "scheduler": "there"}
    for name, text in typed.items():
        type_in(qtbot, getattr(form, name), text)
    qtbot.mouseClick(form.fresh, LEFT, pos=QPoint(8, form.fresh.height() // 2))
    assert form.execution() == Execution(1, "there", fresh=True)
    assert form.protocol() == replace(
        PROTOCOLS["gfk-unsupervised"],
        methods=("source-only", "sgf", "gfk", "gfk-pls"),
        tasks="rest",
        preprocess="unit",
        classifier="logistic",
        metric="class-mean",
        trials=7,
        source_per_class=0,
        target_per_class=(1, 2),
        C=(3.0, 4.0),
        folds=3,
        pca=5,
        seed=9,
        parameters={"gfk": {"n_components": (2, 3)}},
        split_files="here",
    )
    type_in(qtbot, form.target_rows, "few")
    assert "Target / class must be whole numbers" in tab.status.text()
    qtbot.mouseClick(form.reset_button, LEFT)
    assert form.protocol() == PROTOCOLS["gfk-unsupervised"]


def test_an_open_set_brings_its_own_metrics(qtbot, tab):
    choose(qtbot, tab.form.classes_box, "open")
    type_in(qtbot, tab.form.shared_classes, "70")
    protocol = tab.form.protocol()
    assert (protocol.classes, protocol.shared_classes, protocol.metric) == ("open", 0.7, "h-score")


def test_a_table_is_filled_marked_and_exported(qtbot, tab, run, tmp_path, monkeypatch):
    tab.set_context(context("<b>a", "b&c", "unticked"))
    tick(qtbot, tab.form.domains, 2)
    type_in(qtbot, tab.form.trials, "2")
    type_in(qtbot, tab.form.parameters, "pca.n_components=50")
    run()
    model = tab.table.model()
    assert [model.headerData(r, Qt.Orientation.Vertical) for r in range(3)] == [
        "Mean",
        "<b>a → b&c",
        "b&c → <b>a",
    ]
    assert "&lt;b&gt;a" in model.headerData(1, Qt.Orientation.Vertical, Qt.ItemDataRole.ToolTipRole)
    assert texts(tab)[1][1] == "failed"
    assert "Pooled PCA failed in 4 trials" in tab.notes.toPlainText()

    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda _, __, name, kinds: (str(tmp_path / name), kinds)
    )
    for at in (0, 1, 3, 4, 6, 2):
        tab.export_menu.popup(QPoint())
        tab.export_menu.setActiveAction(tab.export_menu.actions()[at])
        qtbot.keyClick(tab.export_menu, Qt.Key.Key_Return)
    assert "@inproceedings{gong2012geodesic," in QApplication.clipboard().text()
    dialog = tab.findChild(LatexDialog)
    choose(qtbot, dialog.fit, "both")
    type_in(qtbot, dialog.label, "a}")
    assert not dialog.save_button.isEnabled()
    type_in(qtbot, dialog.label, "mine")
    qtbot.mouseClick(dialog.save_button, LEFT)
    writer().finish()
    assert all(
        part in (tmp_path / "gfk-unsupervised.tex").read_text("utf-8")
        for part in ("{table*}", r"\label{mine}")
    )
    assert tab.tables.isTabEnabled(1) and tab.tests.grid.rowCount() == 6
    assert len((tmp_path / "gfk-unsupervised-tests.csv").read_text("utf-8").splitlines()) == 1 + 6
    assert sum(float(text or 0) for text in texts(tab)[-1]) == pytest.approx(1 + 2 + 3 + 4, abs=0.2)
    assert {path.suffix for path in tmp_path.iterdir()} == {".csv", ".md", ".tex"}
    assert len((tmp_path / "gfk-unsupervised-trials.csv").read_text("utf-8").splitlines()) == 1 + 20
    summary = list(csv.DictReader((tmp_path / "gfk-unsupervised.csv").read_text("utf-8").splitlines()))[::2]
    assert texts(tab)[1][0].startswith(f"{100 * float(summary[0]['accuracy']):.1f} ± ")
    bold = [model.index(1, column).data(Qt.ItemDataRole.FontRole).bold() for column in range(5)]
    assert any(bold)
    assert bold == [row["best"] == "True" for row in summary]


def test_a_result_of_other_domains_or_settings_does_not_look_current(qtbot, tab, run):
    first = context("a", "b")
    tab.set_context(first)
    choose(qtbot, tab.preset, "full")
    run()

    def current():
        assert tab.table.isEnabled() != ("Out of date" in tab.status.text())
        return tab.table.isEnabled()

    tab.set_context(replace(first, settings=Settings("gfk")))
    assert current()
    tab.set_context(context("a", "b"))
    assert not current()
    tab.set_context(first)
    assert current()
    type_in(qtbot, tab.form.seed, "4")
    assert not current()


@pytest.mark.parametrize("name", ANALYSES)
def test_each_analysis_is_drawn(qtbot, tab, run, name):
    tab.set_context(context("a", "b", "c"))
    choose(qtbot, tab.preset, name)
    for field, text in ((tab.form.trials, "1"), (tab.form.target_rows, "3"), (tab.form.C, "1")):
        type_in(qtbot, field, text)
    tab.form.parameters.setPlainText("rdalr.alpha=1\nrdalr.beta=0.1")
    run()
    assert tab.charts.view.isVisible()
    assert "failed" not in tab.notes.toPlainText()
    qtbot.keyClick(tab.charts.choice, Qt.Key.Key_End)
    assert tab.charts.choice.itemText(tab.charts.choice.count() - 1).endswith(tab.charts.view.chart.title)


def test_a_run_that_cannot_start_says_why(tab, run):
    loaded = context("a", "b")
    tab.set_context(replace(loaded, domains=(loaded.domains[0], replace(loaded.target, y=None))))
    run()
    assert "there are none in b" in tab.hint.text()
    assert tab.run_button.isEnabled()


def test_stop_keeps_the_table_so_far_and_leaves_no_worker(qtbot, tab, worker):
    threads = threading.active_count()
    tab.set_context(context("a", "b"))
    type_in(qtbot, tab.form.trials, "300")
    qtbot.mouseClick(tab.run_button, LEFT)
    qtbot.waitUntil(lambda: bool(texts(tab)) and "±" in texts(tab)[1][0], timeout=WAIT)
    assert texts(tab)[2][0] == "…"
    qtbot.mouseClick(tab.stop_button, LEFT)
    qtbot.waitUntil(lambda: not worker.busy, timeout=WAIT)
    assert "Stopped" in tab.status.text()
    assert "±" in texts(tab)[1][0]
    assert (tab.run_button.isEnabled(), tab.stop_button.isEnabled()) == (True, False)
    assert not [child for child in psutil.Process().children() if "popen_loky" in " ".join(child.cmdline())]
    assert threading.active_count() == threads
