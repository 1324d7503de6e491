"""Keeping users' text as text in widgets that would read it as markup."""

import html
from functools import lru_cache

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PyQt6.QtWidgets import QApplication, QLabel, QWidget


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


@lru_cache(256)  # a layout asks many times over
def _fitted(text: str, font: QFont, width: int, most_lines: int, cut: Qt.TextElideMode) -> tuple[str, ...]:
    metrics, lines = QFontMetrics(font), [""]
    wraps = most_lines > 1 and metrics.horizontalAdvance(text) > width
    for word in text.split(" ") if wraps else [text]:
        longer = f"{lines[-1]} {word}" if lines[-1] else word
        if lines[-1] and len(lines) < most_lines and metrics.horizontalAdvance(longer) > width:
            lines.append(word)
        else:
            lines[-1] = longer
    return tuple(metrics.elidedText(line, cut, width + 1) for line in lines)


class ElidedLabel(QLabel):
    """Plain text of a few ``lines`` at most, that never widens its parent. All of it is in the tooltip."""

    def __init__(self, text: str = "", *, bold: bool = False, lines: int = 1) -> None:
        super().__init__()
        self.most_lines, self.cut = lines, Qt.TextElideMode.ElideRight
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(lines > 1)
        font = self.font()
        font.setBold(bold)
        self.setFont(font)
        self.setText(text)

    def setText(self, a0: str | None) -> None:
        super().setText(" ".join((a0 or "").splitlines()))
        self.setToolTip(rich(a0) if a0 else "")

    def minimumSizeHint(self) -> QSize:
        """With the lines that it has now, which a scroll area would otherwise take from its neighbours."""
        is_wrapped = self.most_lines > 1 and self.isVisible()
        return QSize(0, self.heightForWidth(self.width()) if is_wrapped else self.fontMetrics().height())

    def resizeEvent(self, a0: QResizeEvent | None) -> None:
        super().resizeEvent(a0)
        if self.most_lines > 1 and a0 is not None and a0.oldSize().width() != self.width():
            self.updateGeometry()

    def heightForWidth(self, a0: int) -> int:
        margins = self.contentsMargins()
        lines = self._lines(a0 - margins.left() - margins.right())
        return len(lines) * self.fontMetrics().height() + margins.top() + margins.bottom()

    def _lines(self, width: int) -> tuple[str, ...]:
        return _fitted(self.text(), self._fitting_font(width), width, self.most_lines, self.cut)

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        painter, area = QPainter(self), self.contentsRect()
        painter.setPen(self._ink())
        painter.setFont(self._fitting_font(area.width()))
        painter.drawText(area, int(self.alignment()), "\n".join(self._lines(area.width())))

    def _fitting_font(self, width: int) -> QFont:
        """A headline in large type shrinks before it is cut."""
        font, least = self.font(), QApplication.font().pointSizeF()
        if self.most_lines > 1 or font.pointSizeF() <= least:
            return font
        if (needed := self.fontMetrics().horizontalAdvance(self.text())) > width + 1:
            font.setPointSizeF(max(least, 0.95 * font.pointSizeF() * width / needed))
        return font

    def _ink(self) -> QColor:
        return self.palette().color(self.foregroundRole())
