"""Up to a few thousand points, drawn as smooth markers."""

from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtGui import QBrush, QColor

from ...solvers._views import marker_shape
from .legend import SYMBOLS


@cache
def _brush(rgba: int) -> QBrush:
    """Shared, as pyqtgraph draws a new symbol for each brush that it has not seen."""
    return QBrush(QColor(*np.array([rgba], np.uint32).view(np.uint8).tolist()))


class Spots(pg.ScatterPlotItem):
    def mouseClickEvent(self, ev: Any) -> None:
        """A click on a spot belongs to the plot."""
        ev.ignore()


class Markers(Spots):
    data: Any

    def __init__(self) -> None:
        super().__init__(pen=None, size=7)
        self._looks = np.empty((0, 5))

    def set_points(self, points: np.ndarray, rgba: np.ndarray, markers: np.ndarray) -> None:
        """Points that only move keep their symbols, which take far longer to look up than to draw."""
        looks = np.column_stack([rgba, markers])
        if len(self.data) == len(points) and np.array_equal(looks, self._looks):
            self.prepareGeometryChange()
            self.data["x"], self.data["y"] = points.T
            self.bounds = [None, None]
            self.invalidate()
            return
        self._looks = looks
        self.setData(
            pos=points,
            size=7 if len(points) < 600 else 5.5,
            symbol=[SYMBOLS[marker_shape(marker)] for marker in markers.tolist()],
            brush=[_brush(colour) for colour in rgba.view(np.uint32).ravel().tolist()],
        )
