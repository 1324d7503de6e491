"""Many points, drawn as one image: markers hold 30 frames a second only up to a few thousand."""

from typing import Any

import numpy as np
from PyQt6.QtGui import QImage, QPainter, QTransform

from ...solvers._core import row_blocks
from ...solvers._views import marker_shape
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
_MOST_STAMPED = 20_000
_MARGIN = 4
_CACHED_POINTS = 1 << 15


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
            to_area = to_screen * QTransform.fromTranslate(-area.left(), -area.top())
            buffer = self.pixels(to_area, int(area.width()) + 1, int(area.height()) + 1)
            image = QImage(buffer.data, *buffer.shape[::-1], QImage.Format.Format_RGBA8888)  # pyright: ignore
            self._drawn = ((to_screen, area), image, buffer)
        painter.resetTransform()
        painter.drawImage(int(area.left()) - _MARGIN, int(area.top()) - _MARGIN, self._drawn[1])

    def pixels(self, to_area: QTransform, width: int, height: int) -> np.ndarray:
        """With a margin all round. A few points in view have their markers' shapes, and many are dots."""
        stride = width + 2 * _MARGIN
        buffer = np.zeros((height + 2 * _MARGIN) * stride, np.uint32)
        few, count = [], 0
        for block in row_blocks(len(self._x), 1, _CACHED_POINTS):
            x = self._x[block] * to_area.m11() + to_area.dx()
            y = self._y[block] * to_area.m22() + to_area.dy()
            inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
            places = (np.floor(y) * stride + x + _MARGIN * (stride + 1))[inside].astype(np.intp)
            buffer[places] = self._pixels[block][inside]
            if (count := count + len(places)) <= _MOST_STAMPED:
                few.append((places, block.start + np.flatnonzero(inside)))
        if count > _MOST_STAMPED:
            for step in (1, stride):  # each pixel grows to two by two, where there is room
                np.copyto(buffer[step:], buffer[:-step].copy(), where=buffer[step:] == 0)
        else:
            self._stamp(buffer, stride, *map(np.concatenate, zip(*few, strict=True)))
        return buffer.reshape(-1, stride)

    def _stamp(self, buffer: np.ndarray, stride: int, places: np.ndarray, points: np.ndarray) -> None:
        pixels, markers = self._pixels[points], self._markers[points]
        for batch in np.array_split(np.arange(len(points)), 8):  # batches keep the domains mixed
            for marker in np.unique(markers[batch]):
                chosen = batch[markers[batch] == marker]
                stamp = np.argwhere(np.array([list(row) for row in _STAMPS[marker_shape(marker)]]) == "#") - 2
                buffer[places[chosen, None] + stamp @ [stride, 1]] = pixels[chosen, None]
