"""The one shape of a tab."""

from typing import ClassVar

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
