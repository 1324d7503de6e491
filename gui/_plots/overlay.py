"""A scatter plot's shapes and names, as pyqtgraph items."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QTransform
from PyQt6.QtWidgets import QApplication

from ...solvers._core import Landmark, Shape
from ...solvers._views import category_colour, short_names
from .._theme import current_theme

_shortened = lru_cache(8)(short_names)  # panning paints the same names again


class Layer(pg.GraphicsObject):
    """An item that may paint anywhere in the view."""

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()


class ShapeLayer(Layer):
    def __init__(self) -> None:
        super().__init__()
        self._shapes: Sequence[Shape] = ()

    def set_shapes(self, shapes: Sequence[Shape]) -> None:
        self._shapes = shapes
        self.update()

    def paint(self, painter: QPainter | None, *_: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        assert painter is not None
        to_screen = painter.transform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_shapes(painter, self._shapes, to_screen)


def paint_shapes(painter: QPainter, shapes: Sequence[Shape], to_screen: QTransform) -> None:
    for shape in (shape for shape in shapes if shape.lines):
        fill, stroke = QColor(category_colour(shape.colour)), QColor(category_colour(shape.colour))
        fill.setAlphaF(shape.fill)
        stroke.setAlphaF(shape.stroke)
        painter.setBrush(QBrush(fill) if shape.fill else QBrush())
        painter.setPen(QPen(stroke, shape.width) if shape.stroke else QPen(Qt.PenStyle.NoPen))
        painter.drawPath(to_screen.map(_path(shape)))


@lru_cache(64)  # panning paints the same shapes again
def _path(shape: Shape) -> QPainterPath:
    lines = shape.lines
    x, y = np.concatenate(lines, dtype=float).T
    joined = np.ones(len(x), bool)
    joined[np.cumsum([len(line) for line in lines]) - 1] = False
    return pg.arrayToQPath(x, y, connect=joined)  # pyright: ignore[reportArgumentType]


class MarkLayer(Layer):
    def __init__(self) -> None:
        super().__init__()
        self._marks: Sequence[Landmark] = ()

    def set_marks(self, marks: Sequence[Landmark]) -> None:
        self._marks = marks
        self.update()

    def paint(self, painter: QPainter | None, *_: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        assert painter is not None
        to_screen = painter.transform()
        painter.resetTransform()
        paint_marks(painter, self._marks, to_screen, to_screen.mapRect(self.boundingRect()))


def paint_marks(
    painter: QPainter,
    marks: Sequence[Landmark],
    to_screen: QTransform,
    inside: QRectF,
    *,
    small: bool = False,
) -> None:
    font, is_large = QApplication.font(), len(marks) <= 12 and not small
    dark, taken = current_theme() == "dark", []
    font.setBold(is_large)
    font.setPointSizeF(font.pointSizeF() * (0.95 if is_large else 0.8))
    painter.setFont(font)
    metrics, plate = painter.fontMetrics(), QApplication.palette().base().color()
    plate.setAlpha(225)
    names = _shortened(tuple(mark.text for mark in marks), 22 if small or len(marks) > 4 else 40)
    for mark, short in zip(marks, names, strict=True):
        name = mark.text if mark.backed else short
        at = to_screen.map(QPointF(mark.x, mark.y))
        if not small and not inside.contains(at):
            continue
        area = QRectF(0, 0, metrics.horizontalAdvance(name) + 4, metrics.height())
        right, up = np.clip(np.multiply(mark.toward, 1.4), -1, 1).tolist()
        area.moveCenter(at + QPointF(right * area.width() / 2, -up * area.height() / 2))
        area.moveLeft(max(inside.left(), min(area.left(), inside.right() - area.width())))
        area.moveTop(max(inside.top(), min(area.top(), inside.bottom() - area.height())))
        if not any(area.adjusted(0, 2, 0, -2).intersects(other) for other in taken):
            taken.append(area)
            if mark.backed:
                painter.fillRect(area.adjusted(0, 1, 0, -1), plate)
            colour = QColor(category_colour(mark.colour))
            change = 160 if mark.colour < 0 else 130 if dark else 115  # plain grey is too faint to read
            painter.setPen(colour.lighter(change) if dark else colour.darker(change))
            painter.drawText(area, int(Qt.AlignmentFlag.AlignCenter), name)
