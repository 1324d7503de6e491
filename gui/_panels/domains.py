"""The open domains and their roles."""

from dataclasses import replace
from functools import partial

from PyQt6.QtCore import QModelIndex, QSize, Qt
from PyQt6.QtGui import QPainter, QPalette
from PyQt6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QMenu,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ...solvers._core import Classes, counted, labelled
from ...solvers._project import FileInput, Role, Slot
from ...solvers._views import category_colour, marker_shape, short_names
from .._dialogs.renaming import ask_names
from .._look import holding
from .._plots.legend import LegendEntry, entry_icon
from .._qt import signal
from .._session import Session
from .._text import plain_label, rich
from .fields import ChoiceField

_MOST_ROWS = 6
_DETAILS = Qt.ItemDataRole.UserRole


def _row_height(widget: QWidget) -> int:
    return 2 * widget.fontMetrics().height() + 6


class _DomainDelegate(QStyledItemDelegate):
    """The domain's marker in the plots, its name, and its size under that."""

    def __init__(self, tree: QTreeWidget) -> None:
        super().__init__(tree)
        self._tree, self.in_colour = tree, True

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(60, _row_height(self._tree))

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        assert painter is not None
        place, is_target, size = index.data(_DETAILS) or (-1, False, "")
        palette, area, font = self._tree.palette(), option.rect.adjusted(20, 3, -2, -3), self._tree.font()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index.row() == self._tree.currentIndex().row():
            painter.fillRect(option.rect, palette.alternateBase())
        if place >= 0:
            is_hollow = is_target and not self.in_colour
            look = "square" if is_hollow else marker_shape(place)
            marker = LegendEntry("", category_colour(place if self.in_colour else -1), look, hollow=is_hollow)
            entry_icon(marker).paint(painter, option.rect.left() + 2, option.rect.center().y() - 6, 14, 14)
        for text, bold, where in (
            (index.data(), place >= 0, Qt.AlignmentFlag.AlignTop),
            (size, False, Qt.AlignmentFlag.AlignBottom),
        ):
            font.setBold(bold)
            painter.setFont(font)
            painter.setPen(
                palette.color(QPalette.ColorRole.Text if bold else QPalette.ColorRole.PlaceholderText)
            )
            painter.drawText(
                area,
                int(where),
                painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, area.width()),
            )
        painter.restore()


class DomainsPanel(QWidget):
    open_requested = signal()
    preview_requested = signal(object)
    """The FileInput whose reading the user wants to see."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.roles: list[ChoiceField] = []
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Domains")
        self.tree.setColumnCount(2)
        self.tree.setFrameShape(QFrame.Shape.NoFrame)
        self.delegate = _DomainDelegate(self.tree)
        self.tree.setItemDelegateForColumn(0, self.delegate)
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = self.tree.header()
        assert header is not None
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, self.fontMetrics().horizontalAdvance("unused") + 30)
        self._hint = plain_label("Drop files or folders here, or open an example.")

        self.menu = QMenu(self)
        for role, text in zip(Role, ("Use as a source", "Use as the target", "Leave unused"), strict=True):
            self.menu.addAction(text, lambda role=role: self._set_role(self._current()[0], role, None))
        self._swap = self.menu.addAction("Swap the source and the target", self._swap_roles)
        self.menu.addSeparator()
        self.menu.addAction("Rename…", self._rename)
        self.menu.addAction("Rename classes…", self._rename_classes)
        self._preview = self.menu.addAction("How was this read?…", self._ask_preview)
        self._restore = self.menu.addAction("Bring back excluded rows", self._bring_back)
        self.menu.addAction("Remove", self._remove_current)
        self.menu.aboutToShow.connect(self._enable_actions)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(lambda at: self.menu.popup(self.tree.mapToGlobal(at)))
        self.tree.itemDoubleClicked.connect(self._ask_preview)

        buttons = QHBoxLayout()
        opening, self.examples, acting = QPushButton("Open…"), QPushButton("Examples"), QPushButton("Domain")
        for button, tip in (
            (opening, "Open data files or a project"),
            (self.examples, "Built-in data, which needs no download"),
            (acting, "Act on the highlighted domain"),
        ):
            button.setToolTip(tip)
            button.setMinimumWidth(self.fontMetrics().horizontalAdvance(button.text()) + 24)
            buttons.addWidget(button)
        opening.clicked.connect(self.open_requested)
        acting.setMenu(self.menu)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.tree)
        column.addWidget(self._hint)
        column.addLayout(buttons)
        session.changed.connect(self._refresh)
        session.loaded.connect(self._refresh)
        self._refresh()

    def show_colours(self, shown: bool) -> None:
        """Not while the same colours stand for something else in the plots."""
        if shown != self.delegate.in_colour:
            self.delegate.in_colour = shown
            if (viewport := self.tree.viewport()) is not None:
                viewport.update()

    def _refresh(self) -> None:
        slots = self._session.document.slots
        self._hint.setHidden(bool(slots))
        self.tree.setHidden(not slots)
        if len(slots) != len(self.roles):
            self._rebuild(len(slots))
        names, used = short_names([slot.title for slot in slots], 24), self._session.document.in_use()
        for index, slot in enumerate(slots):
            self.roles[index].show_value(slot.role.value)
            item, domain = self.tree.topLevelItem(index), self._session.domain(slot)
            assert item is not None
            item.setText(0, names[index])
            self.roles[index].setAccessibleName(f"Role of {slot.title}")
            if domain is not None:
                rows, width = domain.X.shape
                media, left = (
                    domain.provenance.media if domain.provenance.encoding else None,
                    rows - len(slot.excluded),
                )
                size = counted(left, media.kind) if media else f"{left:,} × {width:,}"
                place = used.index(index) if index in used else -1
                item.setData(0, _DETAILS, (place, slot.role is Role.TARGET, size))
                facts = [
                    slot.title,
                    f"{rows:,} rows of {width:,} features, {labelled(domain).sum():,} labelled",
                ]
                if slot.excluded:
                    facts.append(f"{len(slot.excluded):,} rows excluded")
                facts += [str(slot.origin.path)] if isinstance(slot.origin, FileInput) else []
                item.setToolTip(0, rich("\n".join(facts)))

    def _rebuild(self, count: int) -> None:
        self.tree.clear()
        self.roles = [ChoiceField({role.value: role.value for role in Role}) for _ in range(count)]
        for index, field in enumerate(self.roles):
            field.setToolTip("Train on sources, and predict the one target")
            field.setMinimumContentsLength(4)
            field.edited.connect(partial(self._set_role, index))
            self.tree.setItemWidget(QTreeWidgetItem(self.tree), 1, holding(field))
        if count:
            self.tree.setCurrentItem(self.tree.topLevelItem(0))
            self.tree.setFixedHeight(min(count, _MOST_ROWS) * _row_height(self) + 2)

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
            (self._swap, len(self._session.document.in_use()) == 2),
            (self._restore, slot and slot.excluded),
        ):
            assert action is not None
            action.setEnabled(bool(enabled))

    def _ask_preview(self) -> None:
        _, slot = self._current()
        if slot is not None and isinstance(slot.origin, FileInput):
            self.preview_requested.emit(slot.origin)

    def _swap_roles(self) -> None:
        source, target = self._session.document.in_use()
        self._session.edit(self._session.document.with_roles([target], source))

    def _rename(self) -> None:
        index, slot = self._current()
        if slot is not None and (names := ask_names(self, "Rename the domain", {slot.name: slot.title})):
            alias = names[slot.name] if names[slot.name] != slot.name else ""
            self._session.edit(self._session.document.with_slot(index, alias=alias))

    def _rename_classes(self) -> None:
        document = self._session.document
        domains = [
            self._session.data[slot.origin][slot.part]
            for slot in document.slots
            if slot.origin in self._session.data
        ]
        classes = Classes.of([domain.y for domain in domains], [domain.class_names for domain in domains])
        own = dict(zip(map(str, classes.values.tolist()), classes.names, strict=True))
        if names := ask_names(
            self, "Rename classes", own | {k: v for k, v in document.class_aliases if k in own}
        ):
            aliases = tuple((label, name) for label, name in names.items() if name != own[label])
            self._session.edit(replace(document, class_aliases=aliases))

    def _bring_back(self) -> None:
        self._session.edit(
            self._session.document.with_slot(self._current()[0], excluded=frozenset(), excluded_keys=())
        )

    def _remove_current(self) -> None:
        self._session.edit(self._session.document.without(self._current()[0]))
