"""The pictures that take the place of a plot's points as one zooms in."""

from typing import Any

import numpy as np
from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QColor, QPainter, QPen, QTransform
from PyQt6.QtWidgets import QApplication

from .._plots.overlay import Layer
from .thumbnails import Thumbnails
from .tiles import TileOf, paint_tile

_SIDE, _LARGE_SIDE = 44, 62
_FIRST_ZOOM = 1.6
_FEW = 40
_MOST_SHOWN = 300


class ThumbnailLayer(Layer):
    """As many as fit without overlapping, each framed in its point's colour. The other points stay points."""

    def __init__(self) -> None:
        super().__init__()
        self.thumbnails = Thumbnails(self)
        self.thumbnails.arrived.connect(self.update)
        self.shown: dict[int, QRectF] = {}
        """Where each pictured point was last painted, in the pixels of its widget."""
        self.tile_of: TileOf | None = None
        self.whole = QRectF()
        """What the plot shows before any zoom."""
        self.set_points(np.empty((0, 2)), np.empty((0, 4), np.uint8), np.empty(0, int))

    def set_points(self, points: np.ndarray, rgba: np.ndarray, indices: np.ndarray) -> None:
        """Later points come first, as they lie on top. ``indices`` are what ``tile_of`` knows them by."""
        self._points, self._rgba, self._indices = points[::-1], rgba[::-1], indices[::-1]
        self.shown = {}
        self.update()

    def index_at(self, position: QPointF) -> int:
        return next((index for index, area in self.shown.items() if area.contains(position)), -1)

    def paint(self, painter: QPainter | None, *_: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        self.shown = {}
        view = self.boundingRect()
        if painter is None or self.tile_of is None or view.isEmpty():
            return
        zoom = max(self.whole.width() / view.width(), self.whole.height() / view.height())
        if zoom < _FIRST_ZOOM:
            return
        to_screen = painter.transform()
        painter.resetTransform()
        palette = QApplication.palette()
        for at, area in self._placed(to_screen, view):
            tile = self.tile_of(index := int(self._indices[at]))
            if tile is None or not tile.is_picture or not tile.media.items[tile.row]:
                continue
            painter.setOpacity(1 if self._rgba[at, 3] > 127 else 0.25)  # as its point fades, unselected
            self.shown[index] = frame = paint_tile(painter, area, tile, self.thumbnails, palette)
            painter.setPen(QPen(QColor(*self._rgba[at, :3].tolist()), 2))
            painter.drawRect(frame)

    def _placed(self, to_screen: QTransform, view: QRectF) -> list[tuple[int, QRectF]]:
        x, y = self._points.T
        inside = np.flatnonzero(
            (x >= view.left()) & (x <= view.right()) & (y >= view.top()) & (y <= view.bottom())
        )
        side = _LARGE_SIDE if len(inside) <= _FEW else _SIDE
        # The cells are tied to the data, so the same points keep their pictures while the view pans.
        pixels = self._points[inside] * [to_screen.m11(), to_screen.m22()]
        cells = (pixels // (side / 2)).astype(np.int64)
        is_faded = self._rgba[inside, 3] < 128
        firsts = np.unique((cells[:, 0] * 100_003 + cells[:, 1]) * 2 + is_faded, return_index=True)[1]
        firsts = firsts[np.lexsort((firsts, is_faded[firsts]))]
        free, placed = np.ones(len(firsts), bool), []
        while free.any() and len(placed) < _MOST_SHOWN:
            first = firsts[free.argmax()]
            free &= np.abs(pixels[firsts] - pixels[first]).max(1) > side + 3
            left, top = pixels[first] + [to_screen.dx() - side / 2, to_screen.dy() - side / 2]
            placed.append((int(inside[first]), QRectF(left, top, side, side)))
        return placed
