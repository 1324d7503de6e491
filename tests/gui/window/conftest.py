import threading
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from PyQt6.QtCore import QEvent, QPoint, QPointF, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QFileDialog, QStyle, QStyleOptionSlider

from shiftlens.gui import _messages
from shiftlens.gui._theme import apply_theme
from shiftlens.gui._window import MainWindow
from shiftlens.solvers import RDALR, load_example
from shiftlens.solvers._core import Update
from shiftlens.solvers._pipeline import Settings
from shiftlens.solvers._project import Document, Project

LEFT = Qt.MouseButton.LeftButton


class User:
    """A person at the window, with a mouse and a keyboard. File dialogs and questions get queued answers."""

    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self.answers, self.asked, self.window = qtbot, [], [], None
        self.real_ask = _messages.ask
        monkeypatch.setattr(_messages, "ask", lambda _, text, *answers: self._answer(text))
        for name in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda _, title, *rest: (str(self._answer(title)), ""))
        monkeypatch.setattr(
            QFileDialog, "getOpenFileNames", lambda _, title: (list(map(str, self._answer(title))), "")
        )

    def _answer(self, question):
        self.asked.append(question)
        return self.answers.pop(0)

    def launch(self, *paths, settle=True, view=None, method=None):
        self.window = MainWindow(paths)
        self.window.resize(1280, 720)
        self.window.show()
        self.window.fill()
        self.qtbot.waitUntil(lambda: self.window.bench is not None, timeout=60_000)
        self.bench = self.window.bench
        self.adapt, self.session, self.runner = self.bench.adapt, self.bench.session, self.bench.runner
        self.loaded, self.before, self.after = self.adapt.plots.views
        if method:  # the files are still being read
            self.session.open(Project(Document(settings=Settings(method))), {})
        if view:
            self.session.set_view(projection=view)
        if settle:
            self.settle()
        return self

    def quit(self):
        if self.window is not None:
            self.answers[:] = ["Discard"]
            self.window.close()
            self.answers.clear()
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = None

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.bench.status.busy or self.runner.is_paused, timeout=120_000)
        self.adapt.scrubber.go_to_iteration(10**6)
        for _ in range(4):  # nested layouts settle a level at a time
            QApplication.processEvents()

    @property
    def scene(self):
        self.settle()
        return self.runner.finished_scene

    def banner(self):
        return " ".join(message.label.text() for message in self.bench.banner.messages.values())

    def click(self, widget, at=None, modifier=Qt.KeyboardModifier.NoModifier):
        assert widget.isVisible()
        assert widget.isEnabled()
        QTest.mouseClick(widget, LEFT, modifier, at or QPoint(8, widget.height() // 2))

    def press(self, keys):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(self.window, keys)

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def choose(self, combo, value):
        index = combo.findData(value)
        assert index >= 0
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(index, 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)

    def menu(self, text):
        action = self.bench.menus.actions[text]
        menu = action.parent()
        menu.popup(self.window.mapToGlobal(QPoint()))
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        menu.hide()

    def export(self, key):
        self.press("Ctrl+E")
        dialog = QApplication.activeModalWidget()
        dialog.list.setCurrentRow(list(dialog.exports).index(key))
        self.click(dialog.save)

    def tab(self, tabs, name):
        index = [tabs.tabText(index) for index in range(tabs.count())].index(name)
        self.click(tabs.tabBar(), tabs.tabBar().tabRect(index).center())
        self.qtbot.wait(20)
        return tabs.currentWidget()

    def pixel(self, pane, point):
        return pane.canvas.mapFromScene(pane.plot.vb.mapViewToScene(QPointF(*map(float, point))))

    def hover(self, pane, point):
        for nudge in (QPoint(1, 0), QPoint()):
            self.qtbot.wait(15)  # pyqtgraph drops moves that come too fast
            QTest.mouseMove(
                self.window.windowHandle(),
                pane.canvas.viewport().mapTo(self.window, self.pixel(pane, point) + nudge),
            )

    def click_plot(self, pane, point):
        self.click(pane.canvas.viewport(), self.pixel(pane, point))

    def drag(self, widget, pixels):
        QTest.mousePress(widget, LEFT, pos=pixels[0])
        for pixel in pixels[1:]:
            self.qtbot.wait(15)
            QTest.mouseMove(widget, pixel)
        QTest.mouseRelease(widget, LEFT, pos=pixels[-1])

    def drag_plot(self, pane, *points):
        self.hover(pane, points[0])
        path = [point for a, b in pairwise(points) for point in np.linspace(a, b, 3)]
        self.drag(pane.canvas.viewport(), [self.pixel(pane, point) for point in path])

    def slide(self, slider, *shares):
        option = QStyleOptionSlider()
        slider.initStyleOption(option)
        handle = slider.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, slider
        )
        stops = [QPoint(round(share * slider.width()), handle.center().y()) for share in shares]
        self.drag(slider, [handle.center(), *stops])


@pytest.fixture
def user(qtbot, monkeypatch, private_folders):
    apply_theme("light")
    person = User(qtbot, monkeypatch)
    yield person
    person.quit()


@pytest.fixture
def files(tmp_path):
    """A source and a target as CSV, with names that would be markup or formulas if they were let."""
    folder = tmp_path / "study"
    folder.mkdir()
    paths = [folder / "R&D lab.csv", folder / "field.csv"]
    labels = {"A": "=1+1", "B": "<b>x</b>", "C": "a$_$b", "D": "age<30"}
    for path, domain in zip(paths, load_example("subspace-shift", rows=80), strict=True):
        table = pd.DataFrame(domain.X, columns=[f"f{index}" for index in range(60)])
        names = [f"<i>{path.stem[0]}{row}" for row in range(80)]
        table.assign(label=[labels[value] for value in domain.y], id=names).to_csv(path, index=False)
    return paths


@pytest.fixture
def held(monkeypatch):
    """While it is set, RDALR waits after its third iteration, where it can still be cancelled."""
    hold, fit = threading.Event(), RDALR.adapt

    def waiting_fit(self, problem, progress):
        def report(update):
            progress(update)
            while update.detail and update.done == 3 and hold.is_set():
                progress(Update("Waiting"))
                threading.Event().wait(0.005)

        return fit(self, problem, report)

    monkeypatch.setattr(RDALR, "adapt", waiting_fit)
    return hold
