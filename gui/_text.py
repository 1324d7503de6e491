"""Keeping users' text as text in widgets that would read it as markup."""

import html

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent
from PyQt6.QtWidgets import QLabel, QWidget


def rich(text: str) -> str:
    """``text`` for anything that renders HTML: tooltips, and pyqtgraph's titles and labels."""
    return f"<span>{html.escape(text).replace(chr(10), '<br>')}</span>"


def caption(text: str) -> str:
    """``text`` for a button, tab or menu entry, where & would mark a shortcut."""
    return text.replace("&", "&&")


def plain_label(text: str = "", parent: QWidget | None = None, *, wrap: bool = True) -> QLabel:
    label = QLabel(text, parent)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


class ElidedLabel(QLabel):
    """One line of plain text that never widens its parent. What does not fit is in the tooltip."""

    def __init__(self, text: str = "", *, bold: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        font = self.font()
        font.setBold(bold)
        self.setFont(font)
        self.setText(text)

    def setText(self, a0: str | None) -> None:
        super().setText(" ".join((a0 or "").splitlines()))
        self.setToolTip(rich(a0) if a0 else "")

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        area = self.contentsRect()
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
        painter = QPainter(self)
        painter.setPen(self._ink())
        painter.drawText(area, int(self.alignment()), shown)

    def _ink(self) -> QColor:
        return self.palette().color(self.foregroundRole())
