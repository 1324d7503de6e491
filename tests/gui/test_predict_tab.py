import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtWidgets import QFileDialog

from shiftlens.gui._context import Context
from shiftlens.gui._exports import writer
from shiftlens.gui._tabs.predict import tab as module
from shiftlens.gui._workspace import Workspace
from shiftlens.solvers import Domain
from shiftlens.solvers._pipeline.settings import Experiment, Settings
from shiftlens.solvers._recommend.searching import search

LEFT = Qt.MouseButton.LeftButton


def cloud(name, seed, offset=0.0):
    y = np.arange(60) % 2
    X = np.random.default_rng(seed).normal(offset, 1, (60, 4)) + 3 * np.eye(2, 4)[y]
    return Domain(name, X, np.array(["<b>no", "yes & no"])[y])


NEAR, FAR, TARGET = cloud("near <i>", 0), cloud("far", 1, 4), cloud("target", 2)


def context(sources=(NEAR, FAR), target=TARGET, settings=None, excluded=()):
    settings = settings or Settings()
    experiment = Experiment(sources, target, settings, None, excluded)
    return Context((NEAR, FAR, TARGET), sources, target, settings, experiment)


class Driver:
    def __init__(self, qtbot):
        self.qtbot, self.tab = qtbot, module.PredictTab(Workspace())
        self.worker = self.tab.worker
        self.pages = self.tab.pages
        qtbot.addWidget(self.tab)
        self.tab.resize(960, 620)
        self.tab.show()

    def click(self, widget, at=None):
        self.qtbot.mouseClick(widget, LEFT, pos=at or QPoint(8, widget.height() // 2))

    def turn_to(self, page):
        bar = self.pages.tabs.tabBar()
        self.click(bar, bar.tabRect(page).center())

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.worker.busy, timeout=60_000)

    def recommend(self, given=None):
        self.tab.set_context(given or context())
        self.click(self.tab.run_button)
        self.wait()
        return self.tab.answer


@pytest.fixture
def user(qtbot):
    driver = Driver(qtbot)
    yield driver
    driver.worker.shut_down()


def column(model, title):
    return [model.index(row, model.table.header.index(title)).data() for row in range(model.rowCount())]


def test_an_empty_tab_says_how_to_fill_it_and_a_failure_says_why(user):
    assert "Open a labelled source" in user.tab.hint.text() and not user.tab.run_button.isEnabled()
    assert user.recommend(context((replace(NEAR, y=None),))) is None
    assert user.tab.hint.isVisible() and "needs source labels" in user.tab.hint.text()


def test_opening_a_candidate_keeps_the_answer_and_other_changes_hide_it(user, qtbot):
    answer, view = user.recommend(), user.pages.candidate_view
    user.turn_to(3)
    assert column(user.pages.sources, "Used") == ["yes", "no"]
    user.turn_to(2)
    assert "No shift was found" in user.pages.shift_text.toPlainText()
    assert user.pages.features.rowCount() == 4 and user.pages.shares.chart.title == "Class shares"
    user.turn_to(0)
    assert user.tab.minimumSizeHint().width() <= 960 and user.tab.minimumSizeHint().height() <= 620
    user.click(view.viewport(), view.visualRect(view.model().index(2, 0)).center())
    with qtbot.waitSignal(user.pages.open_requested) as opened:
        user.click(user.pages.open_button)
    settings, sources = opened.args
    assert settings.as_json() == answer.candidates[2].settings and sources == (NEAR,)

    for given, current in (
        (context(sources, settings=settings), True),
        (context((FAR,)), False),
        (context(target=cloud("target", 2)), False),
        (context(excluded=(frozenset({1}), frozenset(), frozenset())), False),
        (context(), True),
    ):
        user.tab.set_context(given)
        assert user.pages.isVisible() == user.tab.export_button.isEnabled() == current
        assert current or "have changed" in user.tab.hint.text()


def test_predictions_are_sorted_filtered_and_exported(user, tmp_path, monkeypatch):
    answer, model, header = user.recommend(), user.pages.predictions, user.pages.prediction_view.header
    user.turn_to(1)
    assert column(model, "Prediction") == answer.predictions.tolist()
    user.click(header.viewport(), QPoint(header.sectionPosition(2) + 20, 8))
    assert column(model, "Row")[0] == str(answer.confidence.argmin() + 1)
    user.click(user.pages.only_to_label)
    assert column(model, "Row") == [str(row + 1) for row in answer.to_label]

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.csv"), ""))
    user.click(user.tab.export_button)
    writer().finish()
    assert pd.read_csv(tmp_path / "out.csv").prediction.tolist() == answer.predictions.tolist()


def test_target_labels_are_used_only_when_the_box_is_ticked(user):
    assert not user.recommend(context((NEAR,))).known.any()
    assert "scoring only" in user.pages.summary.toPlainText()
    user.click(user.tab.use_labels)
    assert user.recommend(context((NEAR,))).known.all()
    assert user.recommend(context((NEAR,), settings=Settings(target_per_class=3))).known.sum() == 6
    user.tab.set_context(context(target=replace(TARGET, y=None)))
    assert not user.tab.use_labels.isEnabled() and not user.tab.use_labels.isChecked()


def test_stop_keeps_the_best_so_far(user, qtbot, monkeypatch):
    stopped = threading.Event()

    def held_after_one_answer(experiment, progress):
        return search(experiment, lambda update: (progress(update), update.detail and stopped.wait(60)))

    monkeypatch.setattr(module, "search", held_after_one_answer)
    user.tab.set_context(context())
    user.click(user.tab.run_button)
    qtbot.waitUntil(user.pages.isVisible, timeout=60_000)
    user.click(user.tab.stop_button)
    stopped.set()
    user.wait()
    assert user.pages.headline.text().startswith("Best so far: No adaptation")
    assert user.tab.status.text() == "Stopped." and user.tab.export_button.isEnabled()
