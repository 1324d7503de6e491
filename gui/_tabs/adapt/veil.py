"""Greying out a result that no longer belongs to the settings beside it."""

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget


class Veil(QWidget):
    def __init__(self, covered: QWidget, text: str = "") -> None:
        super().__init__(covered)  # pyright: ignore[reportArgumentType]
        self._text = text
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        covered.installEventFilter(self)
        self.hide()

    def eventFilter(self, a0: QObject | None, a1: QEvent | None) -> bool:
        if isinstance(a0, QWidget) and a1 is not None and a1.type() == QEvent.Type.Resize:
            self.setGeometry(a0.rect())
        return False

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        painter, colour = QPainter(self), self.palette().window().color()
        colour.setAlpha(170)
        painter.fillRect(self.rect(), colour)
        font = self.font()
        font.setPointSizeF(1.6 * font.pointSizeF())
        painter.setFont(font)
        painter.drawText(self.rect(), int(Qt.AlignmentFlag.AlignCenter), self._text)
