"""The heatmap of alarms with its draggable reference, and the scores under it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPalette

from ....solvers._core import Curves, Heatmap, Span
from ....solvers._views import category_colour
from ..._plots.chart_view import ChartView
from ..._qt import signal
from ..._text import rich

_RED = (214, 48, 36)
_STEPS = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}


def _tint(alpha: int) -> QColor:
    colour = QColor(category_colour(0))
    colour.setAlpha(alpha)
    return colour


class _Cells(pg.GraphicsObject):
    """Red is laid over the background, so that calm cells stay calm in either theme."""

    def __init__(self, chart: Heatmap) -> None:
        super().__init__()
        self._marked, (rows, columns) = chart.marked, chart.values.shape
        pixels = np.empty((rows, columns, 4), np.uint8)
        pixels[..., :3] = np.where(np.isnan(chart.values)[..., None], 128, _RED)
        strength = np.nan_to_num(chart.values / (chart.top or 1)).clip(0, 1) ** 1.5
        pixels[..., 3] = np.where(np.isnan(chart.values), 45, 6 + 249 * strength)
        self._image = QImage(pixels.tobytes(), columns, rows, QImage.Format.Format_RGBA8888).copy()

    def boundingRect(self) -> QRectF:
        return QRectF(-0.5, -0.5, self._image.width(), self._image.height())

    def paint(self, painter: QPainter | None, *_: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        assert painter is not None
        to_screen = painter.transform()
        painter.drawImage(self.boundingRect(), self._image)
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pg.mkPen("#3a0a06"))
        painter.setBrush(QColor("white"))
        radius = float(np.clip(min(abs(to_screen.m11()), abs(to_screen.m22())) / 4, 1.5, 3.5))
        for row, column in self._marked:
            painter.drawEllipse(to_screen.map(QPointF(column, row)), radius, radius)


class AlarmView(ChartView):
    """The rows that do not fit are scrolled to. Arrow keys move among the cells, and Enter opens one."""

    reference_dragged = signal(int, int)
    """Its first period, and the one after its last."""
    cell_reached = signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.removeEventFilter(self.keys)  # whole cells suit it better than a cross
        self.describe: Callable[[int, int], str] = lambda row, period: ""
        self.cell, self._top = (0, 0), 0
        self.region: Any = pg.LinearRegionItem(brush=_tint(12), hoverBrush=_tint(12), swapMode="block")
        self.region.setMovable(False)  # a drag between its ends would swallow the clicks on those cells
        for line in self.region.lines:
            line.setMovable(True)
            line.setPen(pg.mkPen(category_colour(0), width=3))
            line.setHoverPen(pg.mkPen(category_colour(0), width=6))
            line.addMarker("<|>", 0.5, 9)
            line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.region.setZValue(5)
        self.region.sigRegionChangeFinished.connect(self._dropped)
        self._label: Any = pg.TextItem(anchor=(0, 0))
        self._outline: Any = pg.PlotCurveItem()
        self.plot.vb.sigResized.connect(lambda _: self.reset_view())
        self.canvas.viewport().installEventFilter(self)

    def _draw_heatmap(self, chart: Heatmap) -> None:
        assert chart.span is not None
        self.legend.hide()
        self.plot.setMouseEnabled(False, False)
        self.plot.addItem(_Cells(chart))
        for item in (self.region, self._label, self._outline):
            self.plot.addItem(item, ignoreBounds=True)
        self._place_region(chart.span)
        self._label.setText(
            f" {chart.span.name}: drag its ends", self.palette().color(QPalette.ColorRole.Link)
        )
        self._top = 0

    def _place_region(self, span: Span) -> None:
        assert isinstance(self.chart, Heatmap)
        self.region.blockSignals(True)
        self.region.setBounds((-0.5, self.chart.values.shape[1] - 1.5))
        self.region.setRegion((span.start, span.end))
        self.region.blockSignals(False)

    def _dropped(self) -> None:
        if isinstance(self.chart, Heatmap) and (span := self.chart.span):
            first, until = (round(end + 0.5) for end in self.region.getRegion())
            self._place_region(span)
            if first < until and (first - 0.5, until - 0.5) != (span.start, span.end):
                self.reference_dragged.emit(first, until)

    def _rows_that_fit(self) -> int:
        assert isinstance(self.chart, Heatmap)
        return int(
            np.clip(self.plot.vb.height() // self.fontMetrics().height() - 1, 1, len(self.chart.values))
        )

    def reset_view(self) -> None:
        if not isinstance(self.chart, Heatmap) or self.chart.span is None:
            return
        (rows, periods), fit, line = (
            self.chart.values.shape,
            self._rows_that_fit(),
            self.fontMetrics().height(),
        )
        self._top = int(np.clip(self._top, 0, rows - fit))
        strip = fit * (line + 6) / max(self.plot.vb.height() - line - 6, 1)  # for the reference's name
        top, margin = self._top - 0.5 - strip * (self._top == 0), periods / 150
        self.plot.setRange(
            xRange=(-0.5 - margin, periods - 0.5), yRange=(top, self._top + fit - 0.5), padding=0
        )
        self._label.setPos(self.chart.span.start, -0.5 - strip)
        more = f" (scroll for all {rows})" if fit < rows else ""
        self.title.setText(self.chart.title + more)

    def point_at(self, row: int, period: int) -> None:
        """Outline the period, or while the keyboard is here the one cell."""
        if not isinstance(self.chart, Heatmap):
            return
        rows, periods = self.chart.values.shape
        row, period = self.cell = int(np.clip(row, 0, rows - 1)), int(np.clip(period, 0, periods - 1))
        top, bottom = (row, row) if self.hasFocus() else (0, rows - 1)
        self._outline.setData(
            period + np.array([-0.5, 0.5, 0.5, -0.5, -0.5]),
            np.array([top - 0.5, top - 0.5, bottom + 0.5, bottom + 0.5, top - 0.5]),
            pen=pg.mkPen(
                self._ink() if self.hasFocus() else self._muted(), width=2 if self.hasFocus() else 1
            ),
        )

    def keyPressEvent(self, a0: QKeyEvent | None) -> None:
        assert a0 is not None
        if self.chart is not None and a0.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.cell_clicked.emit(*self.cell)
        elif self.chart is not None and (step := _STEPS.get(a0.key())):  # pyright: ignore[reportArgumentType]
            self.point_at(self.cell[0] + step[0], self.cell[1] + step[1])
            self._top = int(np.clip(self._top, self.cell[0] - self._rows_that_fit() + 1, self.cell[0]))
            self.reset_view()
            self.cell_reached.emit(*self.cell)
        else:
            super().keyPressEvent(a0)

    def event(self, a0: QEvent | None) -> bool:
        if a0 is not None and a0.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.point_at(*self.cell)
        return super().event(a0)

    def changeEvent(self, a0: QEvent | None) -> None:
        super().changeEvent(a0)
        if a0 is not None and a0.type() == QEvent.Type.PaletteChange and hasattr(self, "_outline"):
            self._label.setColor(self.palette().color(QPalette.ColorRole.Link))
            self.point_at(*self.cell)

    def eventFilter(self, a0: Any, a1: Any) -> bool:
        if a1.type() != QEvent.Type.Wheel:
            return False
        self._top -= int(np.sign(a1.angleDelta().y())) * 2
        self.reset_view()
        return True

    def _hovered(self, position: QPointF) -> None:
        cell = self._cell_at(position)
        self.canvas.setToolTip(rich(self.describe(*cell)) if cell else "")


class ScoreView(ChartView):
    def _draw_curves(self, chart: Curves) -> None:
        super()._draw_curves(chart)
        if (span := chart.span) is not None:
            band = pg.LinearRegionItem(
                (span.start, span.end), brush=_tint(22), pen=pg.mkPen(None), movable=False
            )
            band.setZValue(-10)
            self.plot.addItem(band)
