"""A scatter plot's shapes and names, as pyqtgraph items."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen
from PyQt6.QtWidgets import QApplication

from ...solvers._core import Landmark, Shape
from ...solvers._views import category_colour
from .._theme import current_theme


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
        self._paths: list[tuple[Shape, QPainterPath]] = []

    def set_shapes(self, shapes: Sequence[Shape]) -> None:
        self._paths = [(shape, _path(shape.lines)) for shape in shapes if shape.lines]
        self.update()

    def paint(self, painter: QPainter | None, *_: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        assert painter is not None
        to_screen = painter.transform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for shape, path in self._paths:
            fill, stroke = QColor(category_colour(shape.colour)), QColor(category_colour(shape.colour))
            fill.setAlphaF(shape.fill)
            stroke.setAlphaF(shape.stroke)
            painter.setBrush(QBrush(fill) if shape.fill else QBrush())
            painter.setPen(QPen(stroke, shape.width) if shape.stroke else QPen(Qt.PenStyle.NoPen))
            painter.drawPath(to_screen.map(path))


def _path(lines: Sequence[np.ndarray]) -> QPainterPath:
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
        to_screen, font, few = painter.transform(), QApplication.font(), len(self._marks) <= 12
        inside, dark, taken = to_screen.mapRect(self.boundingRect()), current_theme() == "dark", []
        painter.resetTransform()
        font.setBold(few)
        font.setPointSizeF(font.pointSizeF() * (0.95 if few else 0.8))
        painter.setFont(font)
        for mark in self._marks:
            at = to_screen.map(QPointF(mark.x, mark.y))
            if not inside.contains(at):
                continue
            area = QRectF(
                0, 0, painter.fontMetrics().horizontalAdvance(mark.text) + 4, painter.fontMetrics().height()
            )
            right, up = np.clip(np.multiply(mark.toward, 1.4), -1, 1).tolist()
            area.moveCenter(at + QPointF(right * area.width() / 2, -up * area.height() / 2))
            area.moveLeft(max(inside.left(), min(area.left(), inside.right() - area.width())))
            area.moveTop(max(inside.top(), min(area.top(), inside.bottom() - area.height())))
            if not any(area.adjusted(0, 2, 0, -2).intersects(other) for other in taken):
                taken.append(area)
                colour = QColor(category_colour(mark.colour))
                painter.setPen(colour.lighter(130) if dark else colour.darker(115))
                painter.drawText(area, int(Qt.AlignmentFlag.AlignCenter), mark.text)
