"""Two PyQt6 calls whose type stubs are wrong, corrected in one place."""

from typing import Any, cast

from PyQt6.QtCore import QObject, pyqtSignal


def signal(*types: Any) -> pyqtSignal:
    return pyqtSignal(*types)  # pyright: ignore[reportCallIssue]


class Owned(QObject):
    """A QObject whose parent may be of any class."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__()
        self.setParent(cast(Any, parent))
