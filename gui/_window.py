"""The main window. It shows at once, and fills when the solvers have been imported."""

import gc
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PyQt6.QtWidgets import QMainWindow

from ..solvers import _views
from ._preferences import preferences, stored_bytes
from ._text import plain_label
from ._worker import Worker

if TYPE_CHECKING:
    from ._workbench import Workbench


_DECORATION = QSize(8, 40)
"""Room for the frame and the title bar, whose size is not known before the window shows."""


class MainWindow(QMainWindow):
    def __init__(self, paths: Sequence[Path] = (), plugins: Sequence[Path] = ()) -> None:
        super().__init__()
        self.bench: Workbench | None = None
        self._paths, self._plugins = list(paths), plugins
        self._closed = False
        self.setWindowTitle("Shiftlens")
        self.setAcceptDrops(True)
        restored, screen = self.restoreGeometry(stored_bytes("geometry")), self.screen()
        assert screen is not None
        room = screen.availableSize() - _DECORATION
        self.resize(room.boundedTo(self.size() if restored else QSize(1600, 940)))
        self._waiting = plain_label("Starting the solvers…")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setCentralWidget(self._waiting)
        self._importer = Worker(self)
        self._importer.failed.connect(self._waiting.setText)

    def fill(self) -> None:
        """Import in the background, so that the window can be moved or closed meanwhile."""
        gc.disable()  # imports leave no garbage, and looking for it would take a twentieth of the start
        self._importer.submit(lambda _: _views.watch, self._fill)

    def _fill(self, _: object) -> None:
        from ._workbench import Workbench

        _freeze_imports()
        self.bench = Workbench(self)
        gc.enable()
        self.bench.start(self._paths, self._plugins)

    def complain(self, text: str) -> None:
        if self.bench is None:
            self._waiting.setText(text)
        else:
            self.bench.workspace.complain(text)

    def dragEnterEvent(self, a0: QDragEnterEvent | None) -> None:
        if a0 is not None and _dropped_paths(a0):
            a0.acceptProposedAction()

    def dropEvent(self, a0: QDropEvent | None) -> None:
        if a0 is not None:
            self.open_paths(_dropped_paths(a0))

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Now, or as soon as the window has filled."""
        if self.bench is None:
            self._paths += paths
        else:
            self.bench.files.open_paths(paths)

    def closeEvent(self, a0: QCloseEvent | None) -> None:
        assert a0 is not None
        if self._closed:
            return
        if self.bench is not None and not self.bench.projects.may_discard():
            a0.ignore()
            return
        self._closed = True
        preferences().setValue("geometry", self.saveGeometry())
        self.hide()  # a solver may take a moment to reach its next report
        self._importer.shut_down()
        gc.enable()
        if self.bench is not None:
            self.bench.shut_down()


@cache
def _freeze_imports() -> None:
    """Otherwise each full collection walks the libraries' objects, and stalls the window for over 100 ms."""
    gc.freeze()


def _dropped_paths(event: QDropEvent) -> list[Path]:
    data = event.mimeData()
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data is not None else []
