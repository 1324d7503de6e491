"""Loading a method from a file that the user names."""

from pathlib import Path

from PyQt6.QtCore import QSignalBlocker
from PyQt6.QtWidgets import QFileDialog, QWidget

from ..solvers._core import ShiftlensError, describe
from ..solvers._methods import broken_plugins, load_plugin
from ..solvers._project import Project
from . import _messages
from ._messages import Banner
from ._qt import Owned, signal


class Plugins(Owned):
    loaded = signal(list)
    """The ids that a file brought."""

    def __init__(self, banner: Banner, window: QWidget) -> None:
        super().__init__(window)
        self._banner, self._window = banner, window
        if broken := broken_plugins():
            banner.tell("plug-in", " ".join(broken))

    def choose(self) -> bool:
        chosen = QFileDialog.getOpenFileName(
            self._window, "Load a method (this runs the file)", "", "Python (*.py)"
        )[0]
        return bool(chosen) and self.load(Path(chosen))

    def load(self, path: Path) -> bool:
        self._banner.withdraw("plug-in")
        try:
            ids = load_plugin(path)
        except (ShiftlensError, OSError) as error:
            self._banner.tell("plug-in", describe(error))
            return False
        self.loaded.emit(ids)
        return True

    def completed(self, project: Project) -> Project | None:
        """``project`` with a method that can run, or None if the user gives up."""
        while missing := project.missing_plugin():
            answer = _messages.ask(self._window, missing, "Go on without it", "Load the plug-in…")
            if answer == "Go on without it":
                return project.without_plugin()
            if not answer:
                return None
            with QSignalBlocker(self):  # the open work is not to change its method
                self.choose()
        return project
