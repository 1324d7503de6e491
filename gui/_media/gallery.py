"""Many rows' pictures or prose. Only those on screen are ever made or decoded, so their number is no cost."""

from typing import Any

from PyQt6.QtCore import QModelIndex, QRectF, QSize, QStringListModel, Qt
from PyQt6.QtGui import QPainter, QPaintEvent, QPen
from PyQt6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate, QToolTip

from .._qt import signal
from .._text import rich
from .thumbnails import Thumbnails
from .tiles import TileOf, paint_tile

_PICTURE = QSize(120, 80)
_PROSE_WIDTH, _PROSE_LINES = 220, 3
_MARGIN = 4


class Gallery(QListView):
    chosen = signal(int)
    """The entry that was clicked, or reached with the keys."""

    def __init__(self, empty_text: str = "", picture: QSize = _PICTURE) -> None:
        super().__init__()
        self.empty_text = empty_text
        self.tile_of: TileOf = lambda _: None
        self._picture = self._least = picture
        self.thumbnails = Thumbnails(self)
        self.thumbnails.arrived.connect(self._repaint)
        self._entries = QStringListModel(self)  # a model written in Python would be called for every entry
        self.setModel(self._entries)
        self.setItemDelegate(_TileDelegate(self))
        self.setAccessibleName("Gallery")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))

    def count(self) -> int:
        return self._entries.rowCount()

    def show_tiles(self, count: int, tile_of: TileOf) -> None:
        self.tile_of = tile_of
        first = tile_of(0) if count else None
        line = self.fontMetrics().lineSpacing()
        size = (
            self._picture if first is None or first.is_picture else QSize(_PROSE_WIDTH, _PROSE_LINES * line)
        )
        self._least = size + QSize(2 * _MARGIN, 2 * _MARGIN + line + 2)
        self._spread()
        if count != self.count():  # otherwise it keeps its place
            self._entries.setStringList([""] * count)
        self._repaint()

    def resizeEvent(self, e: Any) -> None:
        self._spread()
        super().resizeEvent(e)

    def _spread(self) -> None:
        """Widen the cells to fill each row. Qt keeps room for a scroll bar whether or not it shows."""
        bar = self.verticalScrollBar()
        room = self.maximumViewportSize().width() - (bar.sizeHint().width() if bar else 0) - 2
        size = QSize(max(1, room // max(1, room // self._least.width())), self._least.height())
        if size != self.gridSize():
            self.setGridSize(size)

    def keyPressEvent(self, e: Any) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(e)
        if self.currentIndex().row() != before:
            self.chosen.emit(self.currentIndex().row())

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if (bar := self.verticalScrollBar()) is not None:
            bar.setSingleStep(24)  # Qt's is a whole row, so one notch of the wheel would pass three

    def paintEvent(self, e: QPaintEvent | None) -> None:
        super().paintEvent(e)
        if not self.count() and (viewport := self.viewport()) is not None:
            with QPainter(viewport) as painter:
                painter.setPen(self.palette().placeholderText().color())
                flags = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap)
                painter.drawText(viewport.rect(), flags, self.empty_text)

    def _repaint(self) -> None:
        if (viewport := self.viewport()) is not None:
            viewport.update()


class _TileDelegate(QStyledItemDelegate):
    def __init__(self, gallery: Gallery) -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: Any, index: QModelIndex) -> QSize:
        return self._gallery.gridSize()

    def paint(self, painter: QPainter | None, option: Any, index: QModelIndex) -> None:
        tile = self._gallery.tile_of(index.row())
        if painter is None or tile is None:
            return
        palette, metrics = option.palette, option.fontMetrics
        painter.save()
        if not tile.is_picture:
            painter.fillRect(option.rect.adjusted(1, 1, -1, -1), palette.alternateBase())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(palette.highlight(), 2))
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))
        area = QRectF(option.rect).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        painter.setPen(palette.text().color())
        paint_tile(
            painter,
            area.adjusted(0, 0, 0, -metrics.lineSpacing() - 2),
            tile,
            self._gallery.thumbnails,
            palette,
        )
        painter.setPen(palette.placeholderText().color())
        side = Qt.AlignmentFlag.AlignHCenter if tile.is_picture else Qt.AlignmentFlag.AlignLeft
        font = painter.font()
        font.setPointSizeF(0.85 * font.pointSizeF())
        painter.setFont(font)
        caption = painter.fontMetrics().elidedText(
            tile.caption, Qt.TextElideMode.ElideRight, int(area.width())
        )
        painter.drawText(area, int(side | Qt.AlignmentFlag.AlignBottom), caption)
        painter.restore()

    def helpEvent(self, event: Any, view: Any, option: Any, index: QModelIndex) -> bool:
        tile = self._gallery.tile_of(index.row()) if index.isValid() else None
        QToolTip.showText(event.globalPos(), rich(f"{tile.caption}\n{tile.passage()}") if tile else "", view)
        return True
