"""Up to a few thousand points, drawn as smooth markers."""

from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QBrush, QColor, QPen

from ...solvers._views import marker_shape
from .legend import SYMBOLS


@cache
def _brush(rgba: int) -> QBrush:
    """Shared, as pyqtgraph draws a new symbol for each brush that it has not seen."""
    return QBrush(QColor(*np.array([rgba], np.uint32).view(np.uint8).tolist()))


@cache
def _pen(rgba: int | None) -> QPen:
    return QPen(Qt.PenStyle.NoPen) if rgba is None else pg.mkPen(_brush(rgba).color(), width=1)


class Spots(pg.ScatterPlotItem):
    def mouseClickEvent(self, ev: Any) -> None:
        """A click on a spot belongs to the plot."""
        ev.ignore()


class Markers(Spots):
    data: Any

    def __init__(self) -> None:
        super().__init__(pen=None, size=7)
        self._looks = np.empty((0, 5))

    def set_points(
        self, points: np.ndarray, rgba: np.ndarray, markers: np.ndarray, hollow: np.ndarray
    ) -> None:
        """Points that only move keep their symbols, which take far longer to look up than to draw."""
        looks = np.column_stack([rgba, markers, hollow])
        if len(self.data) == len(points) and np.array_equal(looks, self._looks):
            self.prepareGeometryChange()
            self.data["x"], self.data["y"] = points.T
            self.bounds = [None, None]
            self.invalidate()
            return
        self._looks = looks
        inks = list(zip(rgba.view(np.uint32).ravel().tolist(), hollow.tolist(), strict=True))
        self.setData(
            pos=points,
            size=7 if len(points) < 400 else 5.5 if len(points) < 1000 else 4.5,
            symbol=[SYMBOLS[marker_shape(marker)] for marker in markers.tolist()],
            brush=[_brush(0 if outlined else ink) for ink, outlined in inks],
            pen=[_pen(ink if outlined else None) for ink, outlined in inks],
        )
