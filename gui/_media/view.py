"""A widget that shows one row's picture or prose."""

from PyQt6.QtCore import QRectF, QSize, Qt
from PyQt6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from ...solvers._core import Media
from .._look import is_low
from .._qt import signal
from .._text import rich
from .thumbnails import Thumbnails
from .tiles import Tile, paint_tile

_LOW_SIDE = 130


class MediaView(QWidget):
    clicked = signal()

    def __init__(self, side: int = 200, most_lines: int = 10) -> None:
        """A picture is up to ``side`` high, and prose as high as it needs, up to ``most_lines``."""
        super().__init__()
        self._side, self._most_lines = side, most_lines
        self.tile: Tile | None = None
        self.thumbnails = Thumbnails(self)
        self.thumbnails.arrived.connect(self.update)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_row(self, media: Media | None, row: int = 0) -> None:
        """No media hides it."""
        self.tile = None if media is None else Tile(media, row)
        self.setVisible(self.tile is not None)
        text = self.tile.passage() if self.tile else ""
        self.setToolTip(rich(text))
        self.setAccessibleName(text)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(self._side, self.heightForWidth(self._side))

    def heightForWidth(self, a0: int) -> int:
        if self.tile is None or self.tile.is_picture:
            return min(a0, self._side, _LOW_SIDE) if is_low(self) else min(a0, self._side)
        metrics = self.fontMetrics()
        needed = metrics.boundingRect(0, 0, a0, 0, Qt.TextFlag.TextWordWrap, self.tile.passage()).height()
        return min(-(-needed // metrics.lineSpacing()), self._most_lines) * metrics.lineSpacing()

    def paintEvent(self, a0: QPaintEvent | None) -> None:
        if self.tile is not None:
            with QPainter(self) as painter:
                paint_tile(painter, QRectF(self.rect()), self.tile, self.thumbnails, self.palette())

    def mouseReleaseEvent(self, a0: QMouseEvent | None) -> None:
        self.clicked.emit()
