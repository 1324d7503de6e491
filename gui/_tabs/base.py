"""The one shape of a tab."""

from typing import ClassVar

from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QWidget

from .._context import Context
from .._worker import Worker
from .._workspace import Workspace


class Tab(QWidget):
    """It is made from the Workspace alone, and does its slow work in its own ``worker``."""

    key: ClassVar[str]
    title: ClassVar[str]
    shows_rows: ClassVar[bool] = False
    """Whether the row inspector stands beside it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.worker = Worker(self)
        workspace.watch(self.worker)
        workspace.session.loaded.connect(lambda: self.set_context(workspace.session.context()))

    def start(self) -> None:
        """Do its work again, for Run > Run this tab."""
        self.workspace.runner.run()

    def set_context(self, context: Context) -> None:
        """The document has changed, and all its data is at hand."""

    def showEvent(self, a0: QShowEvent | None) -> None:
        super().showEvent(a0)
        self._refresh()

    def _refresh(self) -> None:
        """Bring the tab up to date. A hidden one may put that off, as this is called again when it shows."""


class AskingTab(Tab):
    """A tab that works its question out once, when it is first seen."""

    _asked: object = None

    def start(self) -> None:
        self._asked = None
        self._refresh()
