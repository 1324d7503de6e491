"""The open domains and their roles."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QMenu,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ...solvers._core import labelled
from ...solvers._project import FileInput, Role, Slot
from .._qt import signal
from .._session import Session
from .._text import plain_label, rich
from .fields import ChoiceField

_MOST_ROWS = 6


class DomainsPanel(QWidget):
    open_requested = signal()
    preview_requested = signal(object)
    """The FileInput whose reading the user wants to see."""

    def __init__(self, session: Session, examples: QMenu) -> None:
        super().__init__()
        self._session = session
        self.roles: list[ChoiceField] = []
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Domains")
        self.tree.setColumnCount(3)
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = self.tree.header()
        assert header is not None
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        header.resizeSection(2, self.fontMetrics().horizontalAdvance("unused") + 30)
        self._hint = plain_label("Drop feature files here, or open an example.")

        self.menu = QMenu(self)
        for role, text in zip(Role, ("Use as a source", "Use as the target", "Leave unused"), strict=True):
            self.menu.addAction(text, lambda role=role: self._set_role(self._current()[0], role, None))
        self.menu.addSeparator()
        self._preview = self.menu.addAction("How was this read?…", self._ask_preview)
        self._restore = self.menu.addAction("Bring back excluded rows", self._bring_back)
        self.menu.addAction("Remove", self._remove_current)
        self.menu.aboutToShow.connect(self._enable_actions)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(lambda at: self.menu.popup(self.tree.mapToGlobal(at)))
        self.tree.itemDoubleClicked.connect(self._ask_preview)

        buttons = QHBoxLayout()
        for text, tip, menu in (
            ("Open…", "Open feature files or a project", None),
            ("Examples", "Built-in data, which needs no download", examples),
            ("Domain", "Act on the highlighted domain", self.menu),
        ):
            button = QPushButton(text)
            button.setToolTip(tip)
            if menu is None:
                button.clicked.connect(self.open_requested)
            else:
                button.setMenu(menu)
            buttons.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.tree)
        column.addWidget(self._hint)
        column.addLayout(buttons)
        session.changed.connect(self._refresh)
        session.loaded.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        slots = self._session.document.slots
        self._hint.setHidden(bool(slots))
        self.tree.setHidden(not slots)
        if len(slots) != len(self.roles):
            self._rebuild(len(slots))
        for index, slot in enumerate(slots):
            self.roles[index].show_value(slot.role.value)
            item, domain = self.tree.topLevelItem(index), self._session.domain(slot)
            assert item is not None
            item.setText(0, slot.name)
            if domain is not None:
                rows, width = domain.X.shape
                item.setText(1, f"{rows - len(slot.excluded)}×{width}")
                facts = [
                    slot.name,
                    f"{rows:,} rows of {width:,} features, {labelled(domain).sum():,} labelled",
                ]
                facts += [f"{len(slot.excluded):,} rows excluded"] * bool(slot.excluded)
                facts += [str(slot.origin.path)] if isinstance(slot.origin, FileInput) else []
                for column in (0, 1):
                    item.setToolTip(column, rich("\n".join(facts)))

    def _rebuild(self, count: int) -> None:
        self.tree.clear()
        self.roles = [ChoiceField({role.value: role.value for role in Role}) for _ in range(count)]
        for index, field in enumerate(self.roles):
            field.setToolTip("Train on sources, and predict the one target")
            field.setMinimumContentsLength(4)
            field.edited.connect(partial(self._set_role, index))
            self.tree.setItemWidget(QTreeWidgetItem(self.tree), 2, field)
        if count:
            self.tree.setCurrentItem(self.tree.topLevelItem(0))
            self.tree.setFixedHeight(min(count, _MOST_ROWS) * self.roles[0].sizeHint().height() + 4)

    def _set_role(self, index: int, role: str, _: object) -> None:
        self._session.edit(self._session.document.with_role(index, Role(role)))

    def _current(self) -> tuple[int, Slot | None]:
        index = self.tree.currentIndex().row()
        return index, self._session.document.slots[index] if index >= 0 else None

    def _enable_actions(self) -> None:
        _, slot = self._current()
        for action, enabled in (
            *((action, slot) for action in self.menu.actions()),
            (self._preview, slot and isinstance(slot.origin, FileInput)),
            (self._restore, slot and slot.excluded),
        ):
            assert action is not None
            action.setEnabled(bool(enabled))

    def _ask_preview(self) -> None:
        _, slot = self._current()
        if slot is not None and isinstance(slot.origin, FileInput):
            self.preview_requested.emit(slot.origin)

    def _bring_back(self) -> None:
        self._session.edit(self._session.document.with_slot(self._current()[0], excluded=frozenset()))

    def _remove_current(self) -> None:
        self._session.edit(self._session.document.without(self._current()[0]))
