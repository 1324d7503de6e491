"""A legend outside the plot, whose entries switch their groups on and off."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyqtgraph as pg
from PyQt6.QtCore import QLineF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QPixmap, QResizeEvent
from PyQt6.QtWidgets import QFrame, QListView, QListWidget, QListWidgetItem
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol

from ...solvers._views import marker_shape, short_names
from .._qt import signal
from .._text import rich

SYMBOLS = dict(zip(map(marker_shape, range(8)), ("o", "t1", "s", "d", "t", "+", "x", "star"), strict=True))
_ICON = 14


@dataclass(frozen=True)
class LegendEntry:
    name: str
    colour: str
    look: str
    """A marker's shape, "line" or "patch"."""
    dashes: tuple[float, ...] = ()
    hollow: bool = False
    opacity: float = 1.0


class Legend(QListWidget):
    toggled = signal()

    def __init__(self, most_rows: int = 3) -> None:
        super().__init__()
        self._most_rows = most_rows
        self._entries: tuple[LegendEntry, ...] = ()
        self.switched_off: set[int] = set()
        self.setAccessibleName("Legend")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setIconSize(QSize(_ICON, _ICON))
        self.setFixedHeight(self._row_height())
        self.itemClicked.connect(lambda item: self._toggle(self.row(item)))

    def show_entries(self, entries: Sequence[LegendEntry]) -> None:
        """Switches keep their state for as long as the entries stay the same."""
        if tuple(entries) == self._entries:
            return
        self._entries, self.switched_off = tuple(entries), set()
        self.clear()
        for entry, name in zip(entries, short_names([entry.name for entry in entries], 30), strict=True):
            item = QListWidgetItem(entry_icon(entry), name, self)
            item.setToolTip(rich(f"{entry.name}\nClick to hide or show."))
            width = min(260, self.fontMetrics().horizontalAdvance(name) + _ICON + 18)
            item.setSizeHint(QSize(width, self._row_height()))
        self._fit_height()

    def keyPressEvent(self, e: QKeyEvent | None) -> None:
        if e is not None and e.key() == Qt.Key.Key_Space:
            self._toggle(self.currentRow())
        else:
            super().keyPressEvent(e)

    def resizeEvent(self, e: QResizeEvent | None) -> None:
        super().resizeEvent(e)
        self._fit_height()

    def _row_height(self) -> int:
        return self.fontMetrics().height() + 4

    def _fit_height(self) -> None:
        rows, used = 1, 0
        for item in filter(None, map(self.item, range(self.count()))):
            width = item.sizeHint().width()
            rows, used = (
                (rows + 1, width) if used and used + width > self.width() - 2 else (rows, used + width)
            )
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if rows > self._most_rows else policy.ScrollBarAlwaysOff
        )
        self.setFixedHeight(min(rows, self._most_rows) * self._row_height())

    def _toggle(self, row: int) -> None:
        item = self.item(row)
        if item is not None:
            self.switched_off ^= {row}
            font = item.font()
            font.setStrikeOut(row in self.switched_off)
            item.setFont(font)
            self.toggled.emit()


def entry_icon(entry: LegendEntry) -> QIcon:
    side = 3 * _ICON  # sharp on dense screens too
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    painter = QPainter(pixmap)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if entry.look == "patch":
        painter.setOpacity(entry.opacity)
        painter.fillRect(QRectF(2, 8, side - 4, side - 16), QColor(entry.colour))
    elif entry.look == "line":
        pen = pg.mkPen(entry.colour, width=5, dash=list(entry.dashes) or None)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setPen(pen)
        painter.drawLine(QLineF(0, side / 2, side, side / 2))
    else:
        painter.translate(side / 2, side / 2)
        pen, brush = (
            (pg.mkPen(entry.colour, width=4), None) if entry.hollow else (pg.mkPen(None), entry.colour)
        )
        drawSymbol(painter, SYMBOLS[entry.look], 0.7 * side, pen, pg.mkBrush(brush))
    painter.end()
    return QIcon(pixmap)
