"""One row after another, each labelled with one key."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PyQt6.QtCore import QEvent, QObject, Qt, QTimer
from PyQt6.QtGui import QKeyEvent, QPalette, QShowEvent
from PyQt6.QtWidgets import (
    QAbstractItemView,
    QCompleter,
    QFrame,
    QLineEdit,
    QListWidget,
    QPushButton,
    QScrollArea,
    QWidget,
)

from ....solvers._core import Domain, row_numbers, shown_media
from ....solvers._views import RowFacts, inspect_row, row_values
from ..._inspector.row import Pairs, RelativesView
from ..._look import GAP, stack, styled
from ..._media.view import MediaView
from ..._qt import signal
from ..._text import ElidedLabel
from ..._worker import Worker
from ..._workspace import Workspace

_KEYS = "1234567890ABCDEFGHIJKLMOPQRTUVWXYZ"
"""S skips, and N starts a new class."""
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


def _keys_of(names: Sequence[str]) -> list[str]:
    """A class called 3 or B gets that key, as any other would be pressed by mistake."""
    own = {name.upper(): name for name in reversed(names) if len(name) == 1 and name.upper() in _KEYS}
    spare = (key for key in _KEYS if key not in own)
    return [name.upper() if own.get(name.upper()) == name else next(spare, "") for name in names]


class RowQueue(QWidget):
    labelled = signal(int, object)
    """A row's index in the target, and a class's value or a typed name."""
    skipped = signal(int)

    def __init__(self, workspace: Workspace, about: str, *, blind: bool) -> None:
        """When ``blind``, nothing hints at the prediction."""
        super().__init__()
        self._workspace, self._blind, self._worker = workspace, blind, Worker(self)
        self.row: int | None = None
        self._keys: list[str] = []
        self._target: Domain | None = None
        self._classes: tuple[tuple[str, Any], ...] = ()
        self.title, self.count = ElidedLabel(bold=True), styled(ElidedLabel(), muted=True)
        self.count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.media, self.values, self.relatives = MediaView(side=230), Pairs(), RelativesView()
        self.classes, self.name = QListWidget(), QLineEdit()
        self.classes.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.classes.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.classes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.classes.setCursor(Qt.CursorShape.PointingHandCursor)
        for widget, name in ((self, "Row to label"), (self.classes, "Classes"), (self.name, "Typed label")):
            widget.setAccessibleName(name)
        self.skip, self.back = QPushButton("Skip (S)"), QPushButton("Undo (⌫)")
        self._lay_out(about)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.classes.itemClicked.connect(lambda item: self._label(self._classes[self.classes.row(item)][1]))
        self.name.returnPressed.connect(lambda: self._label(self.name.text().strip() or None))
        self.skip.clicked.connect(lambda: self.row is not None and self.skipped.emit(self.row))
        self.back.clicked.connect(workspace.session.undo)
        workspace.runner.scene_changed.connect(self._find_relatives)

    @property
    def _takes_numbers(self) -> bool:
        return self._workspace.session.document.settings.predicts_numbers

    def _lay_out(self, about: str) -> None:
        row = QWidget()
        row.setLayout(column := stack(self.media, self.relatives, self.values, gap=10))
        column.setContentsMargins(0, 0, 8, 0)
        column.addStretch(1)
        row.setMaximumWidth(
            self.fontMetrics().horizontalAdvance("0" * 52)
        )  # or names drift from their values
        scroll = QScrollArea()
        scroll.setWidget(row)
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setBackgroundRole(QPalette.ColorRole.Base)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for button in (self.skip, self.back):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._choices = QWidget()
        buttons = stack(self.skip, self.back, across=True)
        self._heading = ElidedLabel(bold=True)
        self._choices.setLayout(choices := stack(self._heading, self.classes, self.name, buttons, grow=1))
        choices.addStretch(0)
        self._choices.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 26))
        shown = stack(self.title, scroll, grow=1)
        body = stack(shown, self._choices, across=True, grow=0, gap=12)
        self.setLayout(
            stack(styled(ElidedLabel(about, lines=3), muted=True), body, self.count, grow=1, gap=GAP)
        )

    def show_row(
        self, target: Domain | None, row: int | None, classes: Sequence[tuple[str, Any]], note: str
    ) -> None:
        """Without a row, ``note`` says why."""
        numbers = self._takes_numbers
        self._heading.setText("Type its true value" if numbers else "Press its class's key")
        self.name.setPlaceholderText("A number, then Enter" if numbers else "N   A new class, then Enter")
        self.classes.setVisible(not numbers)
        if tuple(classes) != self._classes:
            self._classes = tuple(classes)
            names = [name for name, _ in classes]
            self._keys = _keys_of(names)
            self.classes.clear()
            self.classes.addItems(
                f"[{key or ' '}]   {name}" for key, name in zip(self._keys, names, strict=True)
            )
            completer = QCompleter(names, self.name)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            self.name.setCompleter(completer)
        self.count.setText("" if row is None else note)
        self._choices.setEnabled(row is not None)
        if target is None or row is None:
            self.title.setText(note)
            self._target = self.row = None
            self.media.show_row(None)
            self.values.show_pairs(())
            self.relatives.hide()
        elif (target, row) != (self._target, self.row):
            self._target, self.row = target, row
            # A picture's name often holds its class, and its number does not.
            name = (
                ""
                if target.row_names is None or target.provenance.media is not None
                else f": {target.row_names[row]}"
            )
            self.title.setText(f"{target.name}, row {row_numbers(target)[row]}{name}")
            session = self._workspace.session
            beside = filter(None, map(session.domain, session.document.slots))
            self.media.show_row(media := shown_media(target, list(beside)), row)
            self.values.show_pairs(row_values(target, row)[0] if media is target.provenance.media else ())
            self.relatives.hide()
            self._find_relatives()

    def _find_relatives(self) -> None:
        scene, row = self._workspace.runner.scene, self.row
        self._worker.abandon()
        if self._blind or scene is None or row is None or scene.samples.domains[-1] is not self._target:
            return

        def show(facts: RowFacts) -> None:
            about = "With their labels"
            nearest = replace(facts.relatives[0], title="Nearest source rows", about=about, outcome="")
            self.relatives.show_relatives(scene.samples, nearest)
            self.relatives.setVisible(self.row == row)

        for index in np.flatnonzero(scene.samples.in_target & (scene.samples.row == row)).tolist():
            self._worker.submit(lambda _, index=index: inspect_row(scene, index), show)

    def _label(self, label: object) -> None:
        if self.row is not None and label is not None:
            self.name.clear()
            self.setFocus()
            self.labelled.emit(self.row, label)

    def showEvent(self, a0: QShowEvent | None) -> None:
        super().showEvent(a0)
        QTimer.singleShot(0, self.setFocus)  # after the tab bar has taken it
        if (window := self.window()) is not None:
            window.installEventFilter(self)

    def eventFilter(self, a0: QObject | None, a1: QEvent | None) -> bool:
        """Keys that nothing else wanted are the queue's, as after a click on an export button."""
        if not isinstance(a1, QKeyEvent) or not self.isVisible() or a1.modifiers() & _COMMAND_KEYS:
            return False
        if a1.type() == QEvent.Type.ShortcutOverride and a1.key() == Qt.Key.Key_Backspace:
            a1.accept()  # elsewhere it excludes the selected rows
            return True
        if a1.type() == QEvent.Type.KeyPress and not self.hasFocus():
            self.keyPressEvent(a1)
        return False

    def keyPressEvent(self, a0: QKeyEvent | None) -> None:
        assert a0 is not None
        key = a0.text().upper() if not a0.isAutoRepeat() else ""  # a held key would label rows unseen
        if a0.key() == Qt.Key.Key_Backspace and key:
            self._workspace.session.undo()
        elif key == "S":
            self.skip.click()
        elif self._takes_numbers and key and key in "0123456789+-.":
            self.name.setFocus()
            self.name.insert(key)
        elif key == "N":
            self.name.setFocus()
        elif key and key in self._keys:
            self._label(self._classes[self._keys.index(key)][1])
        else:
            super().keyPressEvent(a0)
