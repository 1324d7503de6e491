"""A pane that draws a Scatter."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QEvent, QPointF, QRectF

from ...solvers._core import Scatter
from ...solvers._views import MARKED, drawing_order, point_colours, score_stops
from .._media.plot_layer import ThumbnailLayer
from .._media.tip import MediaTip
from .._qt import signal
from .gestures import Drag, GestureBox, inside_polygon
from .markers import Markers, Spots
from .overlay import MarkLayer, ShapeLayer
from .pane import Pane
from .points import PointImage

_MOST_MARKERS = 2500
_REACH_PIXELS = 10
_FADED = 40


class ScatterView(Pane):
    hovered = signal(int)
    """The point under the mouse, or -1."""

    def __init__(self, empty_text: str = "") -> None:
        self.box = GestureBox()
        super().__init__(empty_text, self.box)
        self.chart: Scatter | None = None
        self.describe: Callable[[int], str] = lambda _: ""
        self._bounds, self._framed, self._steered = QRectF(), None, False
        self._shapes, self._marks = ShapeLayer(), MarkLayer()
        self._markers = Markers()
        self._image = PointImage()
        self.pictures, self._tip = ThumbnailLayer(), MediaTip(self.canvas)
        self._ring: Any = Spots(size=15, brush=None, pen=pg.mkPen(MARKED, width=2))
        self._chosen: Any = Spots(size=17, brush=None)
        self._lasso: Any = pg.PlotCurveItem(pen=pg.mkPen(MARKED))
        for item in (
            self._shapes,
            self._markers,
            self._image,
            self.pictures,
            self._marks,
            self._chosen,
            self._ring,
            self._lasso,
        ):
            self.box.addItem(item, ignoreBounds=True)
        self.canvas.setMinimumHeight(8 * self.fontMetrics().height())
        self.plot.getAxis("left").setWidth(54)  # a width that followed the ticks would shake the plot
        self.box.disableAutoRange()
        self.box.double_click = self.reset_view
        self.box.sigRangeChangedManually.connect(lambda _: setattr(self, "_steered", True))
        self.box.sigResized.connect(lambda _: self._steered or self.reset_view())
        self.canvas.scene().sigMouseMoved.connect(self._hover)

    def show_chart(self, chart: Scatter) -> None:
        self.chart = chart
        self._show_frame(chart)
        order = drawing_order(chart)
        table, colours = point_colours(chart)
        # ``take`` copies whole rows, and is several times quicker than indexing.
        rgba = (
            np.insert(table, 3, round(255 * chart.opacity), axis=1)
            .astype(np.uint8)
            .take(colours[order], axis=0)
        )
        single = (
            chart.selected is not None and np.count_nonzero(chart.selected) == 1
        )  # it gets a ring instead
        if chart.selected is not None and not single:
            rgba[:, 3] = np.where(chart.selected[order], 255, _FADED)
        points, markers = chart.points.take(order, axis=0), chart.symbols[order]
        few = len(order) <= _MOST_MARKERS
        self._image.setVisible(not few)
        if few:
            self._markers.set_points(points, rgba, markers, chart.markers[order] == chart.hollow)
        else:
            self._markers.clear()
            self._image.set_points(points, rgba, markers)
        self.pictures.set_points(points, rgba, order)
        self._shapes.set_shapes(chart.shapes)
        self._marks.set_marks(chart.marks)
        ringed = order[chart.selected[order]] if chart.selected is not None and single else order[:0]
        self._chosen.setData(pos=chart.points[ringed], pen=pg.mkPen(self._ink(), width=2.5))
        if chart.isotropic != (self.box.state["aspectLocked"] is not False):
            self.box.setAspectLocked(chart.isotropic)
        scores = score_stops(chart) if chart.colours.dtype.kind == "f" else ()
        self._show_colour_bar(scores, *chart.colour_range, chart.colour_label)
        self.ring(-1)

    def clear(self, text: str | None = None) -> None:
        self.chart = None
        self._show_hint(text)

    def frame(self, points: np.ndarray, subject: Hashable) -> None:
        """Fit the view to ``points``. For the same subject it holds still as long as they suit it."""
        (left, right), (bottom, top) = ((float(axis.min()), float(axis.max())) for axis in points.T)
        slack = 0.01 * max(right - left, top - bottom) or 1.0
        self._bounds = QRectF(left, bottom, right - left, top - bottom).adjusted(-slack, -slack, slack, slack)
        self.pictures.whole, view = self._bounds, self.box.viewRect()
        filled = max(self._bounds.width() / view.width(), self._bounds.height() / view.height())
        suits = (
            view.intersects(self._bounds) if self._steered else view.contains(self._bounds) and filled > 0.5
        )
        if subject != self._framed or not suits:
            self._framed = subject
            self.reset_view()

    def reset_view(self) -> None:
        self._steered = False
        if not self._bounds.isEmpty():
            self.box.setRange(self._bounds, padding=0.04)

    def follow(self, other: "ScatterView") -> None:
        self._steered = True
        self.box.setRange(other.box.viewRect(), padding=0)

    def shown_chart(self) -> Scatter | None:
        across, up = self.box.viewRange()
        return self.chart and replace(self.chart, view=(*across, *up))

    def nearest(self, position: np.ndarray) -> int:
        """The point whose picture is at ``position``, else a visible one within a few pixels, or -1."""
        if self.chart is None:
            return -1
        if self.pictures.shown:
            pixel = self.canvas.mapFromScene(self.box.mapViewToScene(QPointF(*map(float, position))))
            if (pictured := self.pictures.index_at(QPointF(pixel))) >= 0:
                return pictured
        x, y = self.chart.points.T
        across, up = self.box.viewPixelSize()
        near = np.flatnonzero(
            (x > position[0] - _REACH_PIXELS * across) & (x < position[0] + _REACH_PIXELS * across)
        )
        if self.chart.visible is not None:
            near = near[self.chart.visible[near]]
        squares = ((x[near] - position[0]) / across) ** 2 + ((y[near] - position[1]) / up) ** 2
        return int(near[squares.argmin()]) if squares.min(initial=np.inf) <= _REACH_PIXELS**2 else -1

    def ring(self, index: int) -> None:
        shown = self.chart is not None and 0 <= index < len(self.chart.points)
        self._ring.setVisible(shown)
        if shown and self.chart is not None:
            self._ring.setData(pos=self.chart.points[[index]])

    def lasso(self, start: np.ndarray, done: Callable[[np.ndarray], None]) -> Drag:
        corners = [start]

        def extend(position: np.ndarray, finished: bool) -> None:
            corners.append(position)
            self._lasso.setData(*(([], []) if finished else np.array([*corners, start]).T))
            if finished and self.chart is not None:
                caught = inside_polygon(self.chart.points, np.array(corners))
                done(caught if self.chart.visible is None else caught & self.chart.visible)

        return extend

    def press_at(self, position: QPointF) -> None:
        self.box.click(self.box.to_data(position))

    def drag_from(self, position: QPointF) -> Drag | None:
        return self.box.claim(self.box.to_data(position))

    def stops(self) -> np.ndarray:
        if self.chart is None:
            return super().stops()
        return self.chart.points if self.chart.visible is None else self.chart.points[self.chart.visible]

    def leaveEvent(self, a0: QEvent | None) -> None:
        super().leaveEvent(a0)
        self._tip.hide()
        self.hovered.emit(-1)

    def _hover(self, position: QPointF) -> None:
        over = self.box.sceneBoundingRect().contains(position) and not self.canvas.scene().dragButtons
        index = self.nearest(self.box.to_data(position)) if over else -1
        self.hovered.emit(index)
        if index < 0:
            self._tip.hide()
        else:
            at = self.canvas.mapToGlobal(self.canvas.mapFromScene(position))
            tile_of = self.pictures.tile_of
            self._tip.show(at, self.describe(index), tile_of and tile_of(index))
