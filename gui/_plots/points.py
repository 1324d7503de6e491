"""Many points, drawn as one image: markers hold 30 frames a second only up to a few thousand."""

from typing import Any

import numpy as np
from PyQt6.QtGui import QImage, QPainter

from ...solvers._present import marker_shape
from .overlay import Layer

_STAMPS = {
    "circle": (".###.", "#####", "#####", "#####", ".###."),
    "triangle": ("..#..", "..#..", ".###.", ".###.", "#####"),
    "square": ("####.", "####.", "####.", "####.", "....."),
    "diamond": ("..#..", ".###.", "#####", ".###.", "..#.."),
    "wedge": ("#####", ".###.", ".###.", "..#..", "..#.."),
    "plus": ("..#..", "..#..", "#####", "..#..", "..#.."),
    "cross": ("#...#", ".#.#.", "..#..", ".#.#.", "#...#"),
    "star": ("#.#.#", ".###.", "#####", ".###.", "#.#.#"),
}
_DOT = ((0, 0), (0, 1), (1, 0), (1, 1))
_MOST_STAMPED = 20_000
_MARGIN = 4


class PointImage(Layer):
    def __init__(self) -> None:
        super().__init__()
        self.set_points(np.empty((0, 2)), np.empty((0, 4), np.uint8), np.empty(0, int))

    def set_points(self, points: np.ndarray, rgba: np.ndarray, markers: np.ndarray) -> None:
        """Later points cover earlier ones."""
        self._x, self._y = np.ascontiguousarray(points.T)
        self._pixels = np.ascontiguousarray(rgba).view(np.uint32).ravel()
        self._markers = markers
        self._drawn: tuple[object, QImage, np.ndarray] | None = None
        self.update()

    def paint(self, painter: QPainter | None, *_: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        assert painter is not None
        to_screen = painter.transform()
        area = to_screen.mapRect(self.boundingRect())
        if not len(self._x) or area.isEmpty():
            return
        if self._drawn is None or self._drawn[0] != (to_screen, area):
            x = self._x * to_screen.m11() + (to_screen.dx() - area.left())
            y = self._y * to_screen.m22() + (to_screen.dy() - area.top())
            buffer = self._stamped(x, y, int(area.width()) + 1, int(area.height()) + 1)
            image = QImage(buffer.data, *buffer.shape[::-1], QImage.Format.Format_RGBA8888)  # pyright: ignore
            self._drawn = ((to_screen, area), image, buffer)
        painter.resetTransform()
        painter.drawImage(int(area.left()) - _MARGIN, int(area.top()) - _MARGIN, self._drawn[1])

    def _stamped(self, x: np.ndarray, y: np.ndarray, width: int, height: int) -> np.ndarray:
        inside = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
        stride = width + 2 * _MARGIN
        places = (y[inside].astype(np.intp) + _MARGIN) * stride + x[inside].astype(np.intp) + _MARGIN
        pixels, markers = self._pixels[inside], self._markers[inside]
        buffer = np.zeros((height + 2 * _MARGIN) * stride, np.uint32)
        if len(inside) > _MOST_STAMPED:
            for down, right in _DOT:
                buffer[places + down * stride + right] = pixels
            return buffer.reshape(-1, stride)
        for batch in np.array_split(np.arange(len(inside)), 8):  # batches keep the domains mixed
            for marker in np.unique(markers[batch]):
                chosen = batch[markers[batch] == marker]
                stamp = np.argwhere(np.array([list(row) for row in _STAMPS[marker_shape(marker)]]) == "#") - 2
                buffer[places[chosen, None] + stamp @ [stride, 1]] = pixels[chosen, None]
        return buffer.reshape(-1, stride)
