"""The real window, driven from a script. Without a display it draws off screen."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PyQt6.QtCore import QEventLoop, QTimer, pyqtBoundSignal
from PyQt6.QtWidgets import QApplication

from shiftlens.gui._app import prepare_application
from shiftlens.gui._window import MainWindow
from shiftlens.gui._workbench import Workbench

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def wait(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_for(signal: pyqtBoundSignal) -> None:
    """Without polling, which would count as work."""
    loop = QEventLoop()
    signal.connect(loop.quit)
    loop.exec()


def until(done: Callable[[], object], milliseconds: int = 1) -> None:
    while not done():
        wait(milliseconds)


def settle(bench: Workbench) -> None:
    """Wait for all work to end, and show its result."""
    wait(30)
    until(lambda: not bench.status.busy)
    bench.adapt.scrubber.pause()
    bench.adapt.scrubber.slider.setValue(bench.adapt.scrubber.slider.maximum())
    wait(150)


@contextmanager
def workbench(paths: Sequence[Path] = ()) -> Iterator[Workbench]:
    """A window of 1280 x 720 that leaves the user's preferences alone."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["SHIFTLENS_HOME"] = home
        app = QApplication.instance() or prepare_application()
        window = MainWindow(paths)
        window.resize(1280, 720)
        window.show()
        window.fill()
        until(lambda: window.bench)
        assert window.bench is not None
        settle(window.bench)
        try:
            yield window.bench
        finally:
            window.bench.projects.mark_saved()
            window.close()
            app.processEvents()
