"""The application as the desktop knows it: its name and icon, and the files that the Finder hands it."""

import ctypes
import sys
from importlib import resources
from pathlib import Path

from PyQt6.QtCore import QEvent, QTimer
from PyQt6.QtGui import QFileOpenEvent, QIcon
from PyQt6.QtWidgets import QApplication

from ..solvers._desktop import APP_ID, is_on_desktop
from ._qt import signal

_LAUNCH_MILLISECONDS = 5000


class Application(QApplication):
    file_wanted = signal(object)
    """A Path. macOS opens a file by an event, where other systems start the program with its name."""

    def __init__(self) -> None:
        # At the launch, Cocoa sends each word of the command line as a file, even the script's own name.
        self._echoes = {Path(word).absolute() for word in sys.orig_argv}
        super().__init__(["shiftlens"])
        QTimer.singleShot(_LAUNCH_MILLISECONDS, self._echoes.clear)
        self.setApplicationName("Shiftlens")
        self.setWindowIcon(QIcon(str(resources.files("shiftlens.assets") / "icon.svg")))
        # A taskbar would otherwise take the window for Python's.
        if sys.platform == "win32":
            ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(APP_ID)
        elif is_on_desktop():
            self.setDesktopFileName(APP_ID)

    def event(self, a0: QEvent | None) -> bool:
        if not isinstance(a0, QFileOpenEvent):
            return super().event(a0)
        if (path := Path(a0.file()).absolute()) in self._echoes:
            self._echoes.remove(path)
        elif a0.file():
            self.file_wanted.emit(path)
        return True
