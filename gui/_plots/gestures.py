"""What the mouse does in a scatter plot."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import Qt

Drag = Callable[[np.ndarray, bool], None]
"""Told each position in the data's coordinates, and whether the button has been let go."""


class GestureBox(pg.ViewBox):
    """Pans, unless ``claim`` answers the start of a drag with something else to do."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, lockAspect=True)
        self.claim: Callable[[np.ndarray], Drag | None] = lambda _: None
        self.click: Callable[[np.ndarray], None] = lambda _: None
        self.double_click: Callable[[], None] = lambda: None
        self._drag: Drag | None = None

    def to_data(self, scene_position: Any) -> np.ndarray:
        point = self.mapSceneToView(scene_position)
        return np.array([point.x(), point.y()])

    def mouseDragEvent(self, ev: Any, axis: Any = None) -> None:
        if ev.isStart():
            left = ev.button() == Qt.MouseButton.LeftButton and axis is None
            self._drag = self.claim(self.to_data(ev.buttonDownScenePos())) if left else None
        if self._drag is None:
            super().mouseDragEvent(ev, axis)
            return
        ev.accept()
        self._drag(self.to_data(ev.scenePos()), ev.isFinish())

    def mouseClickEvent(self, ev: Any) -> None:
        if ev.button() == Qt.MouseButton.LeftButton:
            ev.accept()
            if ev.double():
                self.double_click()
            else:
                self.click(self.to_data(ev.scenePos()))


def inside_polygon(points: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The even-odd rule. With the points sorted by height, each edge looks only at those beside it."""
    order = np.argsort(points[:, 1])
    x, y = points[order].T
    odd = np.zeros(len(points), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, -1, 0), strict=True):
        beside = slice(*np.searchsorted(y, sorted((y0, y1))))
        if y0 != y1:
            odd[beside] ^= x[beside] < x0 + (y[beside] - y0) * ((x1 - x0) / (y1 - y0))
    inside = np.empty_like(odd)
    inside[order] = odd
    return inside
