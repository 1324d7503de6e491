"""The few widgets that give the window its look. They paint from the palette, so they follow the theme."""

from typing import TypeVar

from PyQt6.QtCore import QPoint, QRect, QRectF, QSize, Qt, QTimer
from PyQt6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPalette
from PyQt6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLayout,
    QLayoutItem,
    QSizePolicy,
    QTabBar,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ._text import ElidedLabel, caption

W = TypeVar("W", bound=QWidget)
_Role = QPalette.ColorRole
GAP = 8
_TONES = {"gain": ("#13753f", "#5fd394"), "loss": ("#b3261e", "#ff8a80"), "even": ("#59606a", "#aab1bb")}


def tone_colour(tone: str, widget: QWidget) -> QColor:
    """Of "gain", "loss" or "even", for text on the widget's background."""
    return QColor(_TONES[tone][widget.palette().color(_Role.Base).lightness() < 128])


def is_low(widget: QWidget) -> bool:
    """Whether its window has too few lines for two rows of plots, as at a scale of 2 on 1920 x 1080."""
    window = widget.window()
    return window is not None and window.height() < 42 * window.fontMetrics().height()


def styled(widget: W, *, scale: float = 1.0, bold: bool = False, muted: bool = False) -> W:
    font = widget.font()
    font.setPointSizeF(scale * font.pointSizeF())
    font.setBold(bold)
    widget.setFont(font)
    if muted:
        widget.setForegroundRole(_Role.PlaceholderText)
    return widget


def stack(
    *parts: QWidget | QLayout, across: bool = False, grow: int | None = None, gap: int = 4
) -> QBoxLayout:
    """``parts`` in a column or a row with no margin. The one at ``grow`` takes the room that is left."""
    layout = QHBoxLayout() if across else QVBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    for index, part in enumerate(parts):
        stretch = int(index == grow)
        layout.addWidget(part, stretch) if isinstance(part, QWidget) else layout.addLayout(part, stretch)
    return layout


class Card(QWidget):
    """A rounded sheet under its contents."""

    def __init__(self, contents: QWidget | QLayout, margin: int = GAP) -> None:
        super().__init__()
        self.setLayout(layout := stack(contents))
        layout.setContentsMargins(margin, margin, margin, margin)

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self.palette().color(_Role.Midlight))
        painter.setBrush(self.palette().base())
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


class TonedLabel(ElidedLabel):
    """Bold text in the colour of a gain or a loss; a ``badge`` stands on a tint of it."""

    def __init__(self, *, badge: bool = False) -> None:
        super().__init__(bold=True)
        self.tone, self._badge = "even", badge
        if badge:
            self.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self.setContentsMargins(8, 4, 8, 4)
            self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_text(self, text: str, tone: str) -> None:
        self.tone = tone
        self.setText(text)
        self.update()

    def _ink(self) -> QColor:
        return tone_colour(self.tone, self)

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        if self._badge:
            painter, tint = QPainter(self), self._ink()
            tint.setAlpha(36)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint)
            painter.drawRoundedRect(QRectF(self.rect()), 6, 6)
            painter.end()
        super().paintEvent(a0)


class LinkButton(QToolButton):
    """A button that reads as a phrase."""

    def __init__(self, text: str = "", tip: str = "") -> None:
        super().__init__()
        self.setText(caption(text))
        self.setToolTip(tip)
        self.setAutoRaise(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return self.fontMetrics().size(Qt.TextFlag.TextShowMnemonic.value, self.text()) + QSize(2, 4)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        painter, font = QPainter(self), self.font()
        font.setUnderline(self.underMouse() or self.hasFocus())
        painter.setFont(font)
        painter.setPen(self.palette().color(_Role.Link if self.isEnabled() else _Role.PlaceholderText))
        painter.drawText(
            self.rect(), Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextShowMnemonic.value, self.text()
        )


class _UnderlinedBar(QTabBar):
    def tabSizeHint(self, index: int) -> QSize:
        font = self.font()
        font.setBold(True)
        return QFontMetrics(font).size(Qt.TextFlag.TextShowMnemonic.value, self.tabText(index)) + QSize(
            20, 14
        )

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        painter, font = QPainter(self), self.font()
        for index in range(self.count()):
            area, current = self.tabRect(index), index == self.currentIndex()
            font.setBold(current)
            font.setUnderline(current and self.hasFocus())
            painter.setFont(font)
            painter.setPen(self.palette().color(_Role.Link if current else _Role.PlaceholderText))
            flags = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextShowMnemonic.value
            painter.drawText(area.adjusted(0, 0, 0, -3), flags, self.tabText(index))
            if current:
                painter.fillRect(area.adjusted(8, area.height() - 5, -8, -3), self.palette().link())


class FlatTabs(QTabWidget):
    """Tabs as words, the current one underlined."""

    def __init__(self, scale: float = 1.0) -> None:
        super().__init__()
        bar = self._bar = styled(_UnderlinedBar(), scale=scale)
        self.setTabBar(bar)
        self.setDocumentMode(True)
        bar.setDrawBase(False)
        bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        bar.setExpanding(False)

        self.currentChanged.connect(self.updateGeometry)

    def minimumSizeHint(self) -> QSize:
        """Of the current page, where Qt would make room for the largest."""
        page = self.currentWidget()
        least = page.minimumSizeHint().expandedTo(page.minimumSize()) if page is not None else QSize()
        return least.expandedTo(QSize(0, 0)) + QSize(0, self.bar_height())

    def hasHeightForWidth(self) -> bool:
        return False

    def bar_height(self) -> int:
        return self._bar.sizeHint().height()

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        """It has no frame, not even under a corner widget."""


class FlowRow(QLayout):
    """Widgets in a row that wraps, so that it never widens the window. Those from ``right`` on keep right."""

    def __init__(self, *widgets: QWidget, gap: int = 6, right: int | None = None) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._gap, self._right, self._height = gap, right, 0
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, a0: QLayoutItem | None) -> None:
        if a0 is not None:
            self._items.append(a0)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation.Horizontal

    def minimumSize(self) -> QSize:
        sizes = [item.minimumSize() for item in self._items if not item.isEmpty()] or [QSize(0, 0)]
        return QSize(
            max(size.width() for size in sizes), max(self._height, *(size.height() for size in sizes))
        )

    def sizeHint(self) -> QSize:
        width = sum(item.sizeHint().width() + self._gap for item in self._items if not item.isEmpty())
        return QSize(width, self.minimumSize().height())

    def setGeometry(self, a0: QRect) -> None:
        super().setGeometry(a0)
        lines: list[list[tuple[int, QSize]]] = [[]]
        for index, item in enumerate(self._items):
            if not item.isEmpty():
                size = item.sizeHint().boundedTo(QSize(a0.width(), 1 << 16))
                if (
                    lines[-1]
                    and sum(own.width() + self._gap for _, own in lines[-1]) + size.width() > a0.width()
                ):
                    lines.append([])
                lines[-1].append((index, size))
        top = a0.top()
        for line in filter(None, lines):
            left, height = a0.left(), max(size.height() for _, size in line)
            spare = a0.width() + self._gap - sum(size.width() + self._gap for _, size in line)
            for index, size in line:
                if self._right is not None and line[0][0] < self._right <= index:
                    left, spare = left + spare, 0
                self._items[index].setGeometry(QRect(QPoint(left, top + (height - size.height()) // 2), size))
                left += size.width() + self._gap
            top += height + 2
        if (height := max(0, top - a0.top() - 2)) != self._height:
            self._height = height
            self.invalidate()
            if (owner := self.parentWidget()) is not None:
                QTimer.singleShot(0, owner.updateGeometry)
                QTimer.singleShot(0, self.update)


class ToggleButton(QToolButton):
    """Fusion's pressed look is too faint in the dark theme, so a checked one is underlined too."""

    def __init__(self, text: str, tip: str) -> None:
        super().__init__()
        self.setText(text)
        self.setToolTip(tip)
        self.setCheckable(True)

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        super().paintEvent(a0)
        if self.isChecked():
            QPainter(self).fillRect(2, self.height() - 4, self.width() - 4, 2, self.palette().highlight())


def holding(*parts: QWidget | QLayout, across: bool = False, gap: int = 4) -> QWidget:
    """``parts`` as one widget, which is hidden or wrapped as a whole."""
    holder = QWidget()
    holder.setLayout(stack(*parts, across=across, gap=gap))
    return holder
