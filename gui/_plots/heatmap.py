"""A Heatmap as one pyqtgraph item. Cell (row, column) is the unit square centred on x = column, y = row."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QColor, QImage, QPainter

from ...solvers._core import Heatmap
from ...solvers._views import MARKED, cell_ink, heat_scale, ramp


class HeatmapItem(pg.GraphicsObject):
    def __init__(self, chart: Heatmap) -> None:
        super().__init__()
        self._chart = chart
        stops, low, high = heat_scale(chart)
        known = np.isfinite(chart.values)
        colours = ramp(stops, (np.where(known, chart.values, low) - low) / (high - low))
        pixels = np.dstack([colours, 255 * known]).astype(np.uint8)
        rows, columns = known.shape
        self._image = QImage(pixels.tobytes(), columns, rows, QImage.Format.Format_RGBA8888).copy()

    def boundingRect(self) -> QRectF:
        return QRectF(-0.5, -0.5, self._image.width(), self._image.height())

    def paint(self, painter: QPainter | None, *_: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        assert painter is not None
        chart, to_screen = self._chart, painter.transform()
        painter.drawImage(self.boundingRect(), self._image)
        painter.resetTransform()

        def cell(row: int, column: int) -> QRectF:
            return to_screen.mapRect(QRectF(column - 0.5, row - 0.5, 1, 1))

        font = painter.font()
        font.setPixelSize(max(1, min(13, int(cell(0, 0).height()))))
        painter.setFont(font)
        if chart.cell_format and font.pixelSize() >= 7:  # smaller cells tell their value on hover
            ink = cell_ink(chart)
            for row, column in np.argwhere(np.isfinite(chart.values)).tolist():
                text = format(chart.values[row, column], chart.cell_format)
                if painter.fontMetrics().horizontalAdvance(text) <= cell(0, 0).width():
                    painter.setPen(QColor(str(ink[row, column])))
                    painter.drawText(cell(row, column), int(Qt.AlignmentFlag.AlignCenter), text)
        painter.setPen(pg.mkPen(MARKED, width=3))
        for row, column in chart.marked:
            painter.drawRect(cell(row, column).adjusted(2, 2, -2, -2))
