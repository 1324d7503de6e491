"""The window's tabs. Each is built when it is first needed, so that the start waits for few of them."""

from collections.abc import Sequence
from typing import TypeVar

from PyQt6.QtCore import QSignalBlocker
from PyQt6.QtWidgets import QWidget

from .._look import FlatTabs
from .._qt import signal
from .._workspace import Workspace
from .base import Tab

T = TypeVar("T", bound=Tab)


class TabSet(FlatTabs):
    built = signal(object)
    """The Tab."""

    def __init__(self, workspace: Workspace, kinds: Sequence[type[Tab]], first: type[Tab]) -> None:
        super().__init__(scale=1.12)
        self._workspace, self.kinds = workspace, kinds
        for kind in kinds:
            self.addTab(QWidget(), kind.title)
        self.setCurrentWidget(self.tab(first))
        self.currentChanged.connect(self._arrived)

    @property
    def current(self) -> Tab:
        return self.tab(self.kinds[self.currentIndex()])

    def show_tab(self, key: str) -> None:
        self.setCurrentWidget(self.tab(next(kind for kind in self.kinds if kind.key == key)))

    def if_built(self, kind: type[T]) -> T | None:
        found = self.widget(self.kinds.index(kind))
        return found if isinstance(found, kind) else None

    def tab(self, kind: type[T]) -> T:
        if (found := self.if_built(kind)) is not None:
            return found
        tab, index, current = kind(self._workspace), self.kinds.index(kind), self.currentIndex()
        stand_in = self.widget(index)
        assert stand_in is not None
        with QSignalBlocker(self):  # the stand-in leaves last, or Qt would show a neighbour in between
            self.insertTab(index, tab, kind.title)
            if index == current:
                self.setCurrentIndex(index)
            self.removeTab(index + 1)
        stand_in.deleteLater()
        session = self._workspace.session
        if session.ready:
            for part in (tab, *tab.findChildren(Tab)):
                part.set_context(session.context())
        self.built.emit(tab)
        return tab

    def _arrived(self, index: int) -> None:
        self.tab(self.kinds[index])
        self.updateGeometry()
